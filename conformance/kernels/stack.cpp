#include "kernels/stack.hpp"

#include <map>

#include "harness/api.hpp"
#include "harness/check.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

bool is_dbm() { return job().interface == Interface::dbm; }

// Where DBM puts the tasks of its second shard.
constexpr std::size_t kDbmTaskOffset = 720000;

Bytes host_entries_of(const std::vector<Product>& products) {
  std::vector<int> numbers;
  for (const Product& p : products) {
    numbers.insert(numbers.end(), {p.shape.m, p.shape.n, p.shape.k});
    if (is_dbm()) {
      numbers.insert(numbers.end(), {p.a, p.b, p.c});
    } else {
      numbers.insert(numbers.end(), {p.a + 1, p.b + 1, p.c + 1, p.c_number + 1});
    }
  }
  return bytes_of(numbers);
}

std::vector<Product> sorted_by_c(std::vector<Product> products) {
  std::stable_sort(products.begin(), products.end(),
                   [](const Product& x, const Product& y) { return x.c < y.c; });
  return products;
}

Bytes device_entries_of(std::vector<Product> products, bool sorted) {
  if (is_dbm()) return host_entries_of(products);
  // Either way, row i is not row i of the host stack.
  std::reverse(products.begin(), products.end());
  std::vector<int> numbers;
  for (const Product& p : sorted ? sorted_by_c(products) : products)
    numbers.insert(numbers.end(), {p.a + 1, p.b + 1, p.c + 1});
  return bytes_of(numbers);
}

std::vector<Block> blocks_to_transpose(const Workload& workload) {
  std::vector<Block> blocks = workload.b_blocks;
  std::erase_if(blocks, [](const Block& b) {
    return !is_dbm() && !Shape{1, b.columns, b.rows}.transposed_by_dbcsr();
  });
  return blocks;
}

Workload in_launch_order(Workload workload) {
  if (is_dbm() && workload.plan.sorted) workload.products = sorted_by_c(workload.products);
  return workload;
}

Bytes stored_b(const Workload& workload, StackLayout layout) {
  const bool as_is = layout.transpose_on_device && !is_dbm();
  const libsmm_acc_data_t type = workload.plan.type;
  return encode(as_is ? workload.b : transposed(workload.b, blocks_to_transpose(workload), parts_of(type)),
                type);
}

std::vector<Product> other_products(const Workload& workload) {
  return std::vector<Product>(workload.products.size(), workload.products.front());
}

}  // namespace

void start_kernels() {
  static std::once_flag once;
  const auto init = [](int thread) {
    if (thread == 0) api().libsmm_acc_init.must();
  };
  if (!is_dbm()) std::call_once(once, [&] { in_team(init); });
}

DeviceArray::DeviceArray(Bytes contents, std::size_t lead)
    : contents_(std::move(contents)),
      lead_(lead),
      memory_(patched(Bytes(lead + std::max<std::size_t>(contents_.size(), 1)), lead, contents_)) {}

Bytes bytes_of(const std::vector<int>& numbers) {
  const auto* first = reinterpret_cast<const Byte*>(numbers.data());
  return {first, first + numbers.size() * sizeof(int)};
}

Stack::Stack(Workload given, StackLayout layout)
    : workload(in_launch_order(std::move(given))),
      a(encode(workload.a, workload.plan.type), layout.interior ? 3 * size_of(workload.plan.type) : 0),
      b(stored_b(workload, layout), layout.interior ? 1001 * size_of(workload.plan.type) : 0),
      c(encode(workload.c, workload.plan.type), layout.interior ? 5 * size_of(workload.plan.type) : 0),
      entries(device_entries_of(workload.products, workload.plan.sorted), is_dbm()          ? kDbmTaskOffset
                                                                          : layout.interior ? 4
                                                                                            : 0),
      host_entries(std::max<std::size_t>(host_entries_of(workload.products).size(), 1),
                   is_dbm() ? HostKind::pinned : HostKind::pageable),
      host_argument(host_entries.data()) {
  restore_host_entries();
  if (layout.transpose_on_device && !is_dbm()) transpose_b(layout.interior ? 12 : 0);
}

void Stack::transpose_b(std::size_t lead) const {
  std::map<std::pair<int, int>, std::vector<int>> by_shape;
  for (const Block& block : blocks_to_transpose(workload))
    by_shape[{block.rows, block.columns}].push_back(block.offset);
  const Stream stream;
  for (const auto& [shape, offsets] : by_shape) {
    const DeviceArray list(bytes_of(offsets), lead);
    api().libsmm_acc_transpose.must(list.as<int>(), 0, static_cast<int>(offsets.size()), b.as<void>(),
                                    workload.plan.type, shape.first, shape.second, kKernelLimit,
                                    stream.handle());
    stream.sync();
  }
}

bool Stack::launch(const Stream& stack_stream, const Stream& c_stream) const {
  const WorkloadPlan& plan = workload.plan;
  if (is_dbm()) {
    api().offloadGetLastError();
    api().dbm_multiply_gpu_launch_kernel(
        stack_stream.handle(), plan.alpha, plan.entries, reinterpret_cast<const dbm_task_t*>(host_argument),
        entries.as<dbm_task_t>(), a.as<double>(), b.as<double>(), c.as<double>());
    expect("offloadGetLastError after launching " + workload.text(), api().offloadGetLastError(), Eq(0));
    return true;
  }
  Shape most{};
  for (const Shape& s : plan.shapes)
    most = {std::max(most.m, s.m), std::max(most.n, s.n), std::max(most.k, s.k)};
  return api().libsmm_acc_process(reinterpret_cast<const int*>(host_argument), entries.as<int>(),
                                  plan.entries, plan.type, a.as<void>(), b.as<void>(), c.as<void>(), most.m,
                                  most.n, most.k, kKernelLimit, plan.shapes.size() == 1 ? 1 : 0,
                                  stack_stream.handle(), c_stream.handle()) >= 0;
}

void Stack::expect_result(int launches) const {
  if (const auto difference = workload.difference(decode(read(c.span()), workload.plan.type), launches)) {
    fail(fmt::format("{}{}: {}", workload.text(), launches == 0 ? ", which was declined" : "", *difference));
  }
  expect("A after " + workload.text(), read(a.span()), HasBytes(a.contents()));
}

Bytes Stack::other_device_entries() const { return device_entries_of(other_products(workload), false); }

void Stack::spoil_host_entries() const { host_entries.assign(host_entries_of(other_products(workload))); }

void Stack::restore_host_entries() const {
  if (!workload.products.empty()) host_entries.assign(host_entries_of(workload.products));
}

bool KernelSweep::multiply(const WorkloadPlan& plan, StackLayout layout) {
  return multiply(Stack(Workload(plan), layout));
}

bool KernelSweep::multiply(const Stack& stack) {
  const Bytes b_before = read(stack.b.span());
  const Stream stream;
  const bool accepted = stack.launch(stream);
  stream.sync();
  stack.expect_result(accepted ? 1 : 0);
  expect("B after " + stack.workload.text(), read(stack.b.span()), HasBytes(b_before));
  const std::lock_guard lock(mutex_);
  accepted_ += accepted ? 1 : 0;
  if (!accepted) declined_.insert(stack.workload.kind());
  return accepted;
}

void KernelSweep::note_declined() const {
  if (!declined_.empty()) note("declined: " + support::join({declined_.begin(), declined_.end()}, ", "));
}

void KernelSweep::finish() const {
  note_declined();
  if (accepted_ == 0) not_applicable("every such stack was declined, with C untouched");
}

Stack warmed_up(const WorkloadPlan& plan) {
  start_kernels();
  Stack stack{Workload(plan)};
  if (!stack.launch(Stream())) not_applicable(stack.workload.text() + " was declined");
  stack.c.restore();
  return stack;
}

}  // namespace accord::check
