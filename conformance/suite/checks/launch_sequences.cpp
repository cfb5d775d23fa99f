// Launches that differ from the one before in one thing, which is where a backend's caches go wrong.
#include "checks/common.hpp"
#include "kernels/launch.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

constexpr int kLongestList = 48;

// A matrix on the device, and what it should hold.
struct ModelledMatrix {
  ModelledMatrix(Backend& backend, const Values& start)
      : values(start), memory(backend, start.size() * sizeof(double)) {}

  Values values;
  DeviceMemory memory;
};

struct TaskList {
  explicit TaskList(Backend& backend)
      : host(backend, 7 * sizeof(int) * kLongestList,
             is_dbm(backend) ? HostKind::pinned : HostKind::pageable),
        device(backend, host.size()) {}

  WorkloadPlan plan;
  std::vector<Product> products;
  HostMemory host;
  DeviceMemory device;
};

template <class Item>
struct Twins {
  Item& operator*() { return items[chosen]; }
  Item* operator->() { return &items[chosen]; }
  void swap() { chosen = 1 - chosen; }

  std::array<Item, 2> items;
  int chosen = 0;
};

// Two of each array stay allocated throughout, so that addresses repeat while their contents change.
class LaunchWalk {
 public:
  LaunchWalk(Backend& backend, const std::vector<Shape>& shapes)
      : backend_(backend),
        pool_(backend_.job().seed, {shapes, 600, 3}),
        a_{{ModelledMatrix(backend_, pool_.a), ModelledMatrix(backend_, pool_.a)}},
        b_{{ModelledMatrix(backend_, pool_.b), ModelledMatrix(backend_, pool_.b)}},
        c_{{ModelledMatrix(backend_, pool_.c), ModelledMatrix(backend_, pool_.c)}} {
    for (int twin = 0; twin < 2; ++twin) {
      refill_a(), refill_b(), refill_c(), refill_list(kLongestList, true);
      a_.swap(), b_.swap(), c_.swap(), list_.swap();
    }
  }

  // Makes one change and one launch. Returns whether that was accepted.
  bool step() {
    using Change = std::pair<const char*, std::function<void()>>;
    const std::vector<Change> changes = {
        {"no change", [] {}},
        {"another A", [&] { a_.swap(); }},
        {"another B", [&] { b_.swap(); }},
        {"another C", [&] { c_.swap(); }},
        {"another stack", [&] { list_.swap(); }},
        {"another stream", [&] { stream_->sync(), stream_.swap(); }},
        {"another alpha", [&] { alpha_ = is_dbm(backend_) ? static_cast<double>(random_.below(5)) - 2 : 1; }},
        {"new values in A", [&] { refill_a(); }},
        {"new values in B", [&] { refill_b(); }},
        {"new values in C", [&] { refill_c(); }},
        {"a memset of C", [&] { clear_c(); }},
        {"new offsets in the stack", [&] { refill_list(list_->plan.entries, false); }},
        {"new shapes in the stack", [&] { refill_list(list_->plan.entries, true); }},
        {"a stack of another length",
         [&] { refill_list(1 + static_cast<int>(random_.below(kLongestList)), false); }}};
    // The same change twice in a row is worth more than its share.
    if (random_.below(3) != 0) change_ = random_.below(changes.size());
    changes[change_].second();
    unchecked_.emplace_back(changes[change_].first);
    return launch();
  }

  // Fails unless both Cs are right.
  bool expect_results() {
    stream_->sync();
    const std::string what = "launches after " + support::join(std::exchange(unchecked_, {}), ", then ");
    return std::all_of(c_.items.begin(), c_.items.end(), [&](const ModelledMatrix& c) {
      Workload model = pool_;
      model.c = c.values;
      const auto difference = model.difference(decode(c.memory.bytes(), dbcsr_type_real_8), 0);
      if (difference) ADD_FAILURE() << what + ": " + *difference;
      return !difference;
    });
  }

 private:
  // A small multiple of the pool's values, never the one before, so that all sums stay exact.
  Values next_multiple(Values values) {
    factor_ = factor_ % 7 + 1;
    for (double& value : values) value *= factor_;
    return values;
  }

  bool streamless() { return is_dbm(backend_) && random_.below(2) == 0; }

  void store(DeviceSpan to, const Bytes& contents) {
    stream_->sync();
    streamless() ? backend_.api().offloadMemcpyHtoD(to.data, contents.data(), contents.size())
                 : backend_.write(to, contents);
  }

  void refill_a() { store(a_->memory, encode(a_->values = next_multiple(pool_.a), dbcsr_type_real_8)); }
  void refill_c() { store(c_->memory, encode(c_->values = next_multiple(pool_.c), dbcsr_type_real_8)); }

  void refill_b() {
    Workload model = pool_;
    model.b = b_->values = next_multiple(pool_.b);
    store(b_->memory, stored_b(backend_, model, true));
    transposition_.apply(b_->memory.data(), *stream_);
  }

  void clear_c() {
    if (streamless()) {
      stream_->sync();
      backend_.api().offloadMemset(c_->memory.data(), 0, c_->memory.size());
    } else {
      stream_->zero(c_->memory);
    }
    c_->values.assign(c_->values.size(), 0);
  }

  void refill_list(int entries, bool new_shapes) {
    const std::vector<Shape>& all = pool_.plan.shapes;
    std::vector<Shape>& shapes = list_->plan.shapes;
    if (new_shapes) {
      const std::size_t pick = random_.below(all.size() + 1);
      shapes = pick < all.size() ? std::vector{all[pick]} : all;
    }
    list_->plan.entries = entries;
    std::vector<Product>& products = list_->products = pool_.products;
    std::erase_if(products,
                  [&](const Product& p) { return std::count(shapes.begin(), shapes.end(), p.shape) == 0; });
    random_.shuffle(products);
    products.resize(entries);
    store(list_->device, device_entries_of(backend_, products, true));
    list_->host.assign(host_entries_of(backend_, products));
  }

  bool launch() {
    Workload model = pool_;
    model.plan = list_->plan;
    model.plan.alpha = alpha_;
    const Operands operands{list_->host.data(), list_->device.data(), a_->memory.data(), b_->memory.data(),
                            c_->memory.data()};
    if (!launch_products(model.plan, operands, *stream_, *stream_)) return false;
    std::tie(model.products, model.a, model.b, model.c) =
        std::tie(list_->products, a_->values, b_->values, c_->values);
    c_->values = model.expected();
    return true;
  }

  Backend& backend_;
  Random random_{backend_.job().seed};
  Workload pool_;
  Transposition transposition_{backend_, pool_};
  Twins<ModelledMatrix> a_;
  Twins<ModelledMatrix> b_;
  Twins<ModelledMatrix> c_;
  Twins<TaskList> list_{{TaskList(backend_), TaskList(backend_)}};
  Twins<Stream> stream_{{Stream(backend_), Stream(backend_)}};
  double alpha_ = 1;
  int factor_ = 0;
  std::size_t change_ = 0;
  std::vector<std::string> unchecked_;
};

}  // namespace

using LaunchSequences = CheckTest;
CHECKS_OF(LaunchSequences);

TEST_P(LaunchSequences, EachLaunchUsesItsOwnArguments) {
  COVERS("KERNEL-FOLLOWS-ARGUMENTS", .time_factor = 6);
  backend.start_kernels();
  bool any_accepted = false;
  // The first family differs in one dimension at a time. The second has one shape of B, as most panels do.
  for (const std::vector<Shape>& shapes :
       {std::vector<Shape>{{5, 5, 5}, {13, 5, 5}, {5, 13, 5}, {5, 5, 13}}, {{5, 13, 5}, {81, 13, 5}}}) {
    LaunchWalk walk(backend, shapes);
    for (int round = 0; round < (job().full ? 1000 : 100); ++round) {
      for (int step = 0; step <= round % 5; ++step) any_accepted = walk.step() || any_accepted;
      if (!walk.expect_results()) return;
    }
  }
  if (!any_accepted) not_applicable("every stack was declined, with C untouched");
}

}  // namespace accord::check
