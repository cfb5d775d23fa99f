// Stacks through LIBSMM and batches through DBM.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "trial.hpp"

namespace accord::bench {
namespace {

constexpr int kCheckedBlocks = 64;
constexpr int kMaxKernelDim = 80;

/// A and B repeat this table, so the host needs no copy of them. Its length is prime, so that no two blocks
/// are alike, and its values have so few bits that every sum is exact.
const std::vector<double>& operand_values() {
  static const std::vector<double> values = [] {
    std::mt19937 random(1);
    std::vector<double> table(1000003);
    for (double& value : table) value = static_cast<double>(random() % 65535) / 32768 - 1;
    return table;
  }();
  return values;
}

/// One stack or batch on the device. B is stored transposed, as both interfaces want it at these sizes.
class DeviceProducts {
 public:
  DeviceProducts(const TimedBackend& backend, const Lane& lane, const Row& row,
                 const std::vector<Shape>& shapes)
      : lane_(lane), blocks_(row.c_blocks()) {
    for (const Shape& s : shapes)
      most_ = {std::max(most_.m, s.m), std::max(most_.n, s.n), std::max(most_.k, s.k)};
    draw_tasks(row, shapes);
    a_ = operand(static_cast<std::size_t>(row.operand_blocks) * most_.m * most_.k);
    b_ = operand(static_cast<std::size_t>(row.operand_blocks) * most_.n * most_.k);
    c_ = lane.device_memory(c_size() * sizeof(double));
    clear();
    if (row.kind == Kind::batch) {
      launch_batch_ = BENCH_FUNCTION(backend, dbm_multiply_gpu_launch_kernel);
      list_ = on_device(tasks_);
      return;
    }
    process_ = BENCH_FUNCTION(backend, libsmm_acc_process);
    std::stable_sort(tasks_.begin(), tasks_.end(),
                     [](const auto& x, const auto& y) { return x.offset_c < y.offset_c; });
    std::vector<int> entries;
    for (const dbm_task_t& t : tasks_) {
      host_entries_.insert(host_entries_.end(),
                           {t.m, t.n, t.k, t.offset_a + 1, t.offset_b + 1, t.offset_c + 1, 0});
      entries.insert(entries.end(), {t.offset_a + 1, t.offset_b + 1, t.offset_c + 1});
    }
    list_ = on_device(entries);
  }

  void clear() { lane_.clear(c_.get(), c_size() * sizeof(double)); }

  void launch() {
    const int size = static_cast<int>(tasks_.size());
    const auto doubles = [](const Handle& memory) { return static_cast<double*>(memory.get()); };
    if (launch_batch_ != nullptr) {
      return launch_batch_(lane_.stream(), 1, size, tasks_.data(), static_cast<dbm_task_t*>(list_.get()),
                           doubles(a_), doubles(b_), doubles(c_));
    }
    const int status = process_(host_entries_.data(), static_cast<int*>(list_.get()), size, dbcsr_type_real_8,
                                a_.get(), b_.get(), c_.get(), most_.m, most_.n, most_.k, kMaxKernelDim, 1,
                                lane_.stream(), lane_.stream());
    if (status < 0) throw std::runtime_error(fmt::format("declined ({})", status));
  }

  /// Compares C, after one launch, with the host's result in blocks spread over the whole of it.
  void check() const {
    std::vector<double> c(c_size());
    lane_.download(c.data(), c_.get(), c.size() * sizeof(double));
    const int checked = std::min(blocks_, kCheckedBlocks), slot = most_.m * most_.n;
    for (int i = 0; i < checked; ++i) {
      const int start = (blocks_ - 1 - i * blocks_ / checked) * slot;
      std::vector<double> expected(slot);
      for (const dbm_task_t& task : tasks_) {
        if (task.offset_c == start) add_product(expected, task);
      }
      if (!std::equal(expected.begin(), expected.end(), c.begin() + start))
        throw std::runtime_error("wrong result");
    }
  }

 private:
  std::size_t c_size() const { return static_cast<std::size_t>(blocks_) * most_.m * most_.n; }

  /// Each C block has one m and n, and each product draws a shape that fits its block.
  void draw_tasks(const Row& row, const std::vector<Shape>& shapes) {
    std::mt19937 random(2);
    const auto draw = [&](std::size_t size) { return static_cast<int>(random() % size); };
    while (static_cast<int>(tasks_.size()) < row.products) {
      const int block = draw(blocks_);
      const Shape &outer = shapes[block % shapes.size()], &inner = shapes[draw(shapes.size())];
      tasks_.push_back({outer.m, outer.n, inner.k, draw(row.operand_blocks) * most_.m * most_.k,
                        draw(row.operand_blocks) * most_.n * most_.k, block * most_.m * most_.n});
    }
  }

  Handle operand(std::size_t size) const {
    const std::vector<double>& values = operand_values();
    Handle memory = lane_.device_memory(size * sizeof(double));
    for (std::size_t done = 0; done < size; done += values.size()) {
      lane_.upload(static_cast<double*>(memory.get()) + done, values.data(),
                   std::min(values.size(), size - done) * sizeof(double));
    }
    return memory;
  }

  template <class T>
  Handle on_device(const std::vector<T>& values) const {
    Handle memory = lane_.device_memory(values.size() * sizeof(T));
    lane_.upload(memory.get(), values.data(), values.size() * sizeof(T));
    return memory;
  }

  static void add_product(std::vector<double>& c, const dbm_task_t& task) {
    const std::vector<double>& values = operand_values();
    std::vector<double> a(static_cast<std::size_t>(task.m) * task.k);
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = values[(task.offset_a + i) % values.size()];
    for (int j = 0; j < task.n; ++j) {
      for (int l = 0; l < task.k; ++l) {
        const double b = values[(task.offset_b + j + l * task.n) % values.size()];
        for (int i = 0; i < task.m; ++i) c[i + j * task.m] += a[i + l * task.m] * b;
      }
    }
  }

  const Lane& lane_;
  int blocks_;
  Shape most_;
  std::vector<dbm_task_t> tasks_;
  std::vector<int> host_entries_;
  Handle a_, b_, c_, list_;
  decltype(&libsmm_acc_process) process_ = nullptr;
  decltype(&dbm_multiply_gpu_launch_kernel) launch_batch_ = nullptr;
};

class ProductTrial : public Trial {
 public:
  ProductTrial(const TimedBackend& backend, const Row& row)
      : lane_(backend, row.kind == Kind::batch ? Lane::Interface::offload : Lane::Interface::acc),
        first_results_(row.kind == Kind::first_results) {
    if (first_results_) {
      for (const Shape& shape : row.shapes) stacks_.emplace_back(backend, lane_, row, std::vector{shape});
    } else {
      stacks_.emplace_back(backend, lane_, row, row.shapes);
    }
  }

  void run(int repetitions) override {
    for (DeviceProducts& stack : stacks_) {
      for (int i = 0; i < repetitions; ++i) stack.launch();
      lane_.wait();
    }
  }

  void verify() override {
    // First results are judged as they came. Elsewhere, this is the kernel that a warm backend has settled
    // on.
    if (!first_results_) {
      stacks_.front().clear();
      run(1);
    }
    for (const DeviceProducts& stack : stacks_) stack.check();
  }

 private:
  Lane lane_;
  bool first_results_;
  std::vector<DeviceProducts> stacks_;
};

}  // namespace

std::unique_ptr<Trial> product_trial(const TimedBackend& backend, const Row& row) {
  return std::make_unique<ProductTrial>(backend, row);
}

}  // namespace accord::bench
