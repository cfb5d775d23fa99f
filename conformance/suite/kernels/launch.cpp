#include "kernels/launch.hpp"

#include <map>

#include "harness/check.hpp"

namespace accord::check {
namespace {

std::vector<Block> blocks_to_transpose(const Backend& backend, const Workload& workload) {
  std::vector<Block> blocks = workload.b_blocks;
  std::erase_if(blocks, [&](const Block& b) {
    return !is_dbm(backend) && !Shape{1, b.columns, b.rows}.transposed_by_dbcsr();
  });
  return blocks;
}

}  // namespace

DeviceArray::DeviceArray(Backend& backend, Bytes contents, std::size_t lead)
    : contents_(std::move(contents)),
      memory_(backend, patched(Bytes(lead + std::max(contents_.size(), kMinArray)), lead, contents_)),
      start_(memory_.data() + lead) {
  if (lead == 0 || is_dbm(backend)) return;
  // As DBCSR makes its interior pointers.
  void* view = nullptr;
  backend.api().c_dbcsr_acc_dev_mem_set_ptr(&view, memory_.data(), lead);
  start_ = static_cast<Byte*>(view);
}

Bytes bytes_of(const std::vector<int>& numbers) {
  const auto* first = reinterpret_cast<const Byte*>(numbers.data());
  return {first, first + numbers.size() * sizeof(int)};
}

std::vector<Product> sorted_by_c(std::vector<Product> products) {
  std::stable_sort(products.begin(), products.end(),
                   [](const Product& x, const Product& y) { return x.c < y.c; });
  return products;
}

Bytes host_entries_of(const Backend& backend, const std::vector<Product>& products) {
  std::vector<int> numbers;
  for (const Product& p : products) {
    numbers.insert(numbers.end(), {p.shape.m, p.shape.n, p.shape.k});
    if (is_dbm(backend)) {
      numbers.insert(numbers.end(), {p.a, p.b, p.c});
    } else {
      numbers.insert(numbers.end(), {p.a + 1, p.b + 1, p.c + 1, p.c_number + 1});
    }
  }
  return bytes_of(numbers);
}

Bytes device_entries_of(const Backend& backend, std::vector<Product> products, bool sorted) {
  if (is_dbm(backend)) return host_entries_of(backend, products);
  // Either way, row i is not row i of the host stack.
  std::reverse(products.begin(), products.end());
  std::vector<int> numbers;
  for (const Product& p : sorted ? sorted_by_c(products) : products)
    numbers.insert(numbers.end(), {p.a + 1, p.b + 1, p.c + 1});
  return bytes_of(numbers);
}

Bytes stored_b(const Backend& backend, const Workload& workload, bool transpose_on_device) {
  const libsmm_acc_data_t type = workload.plan.type;
  if (transpose_on_device && !is_dbm(backend)) return encode(workload.b, type);
  return encode(transposed(workload.b, blocks_to_transpose(backend, workload), parts_of(type)), type);
}

Transposition::Transposition(Backend& backend, const Workload& workload, std::size_t lead, int shift)
    : type_(workload.plan.type) {
  if (is_dbm(backend)) return;
  std::map<std::pair<int, int>, std::vector<int>> by_shape;
  for (const Block& block : blocks_to_transpose(backend, workload))
    by_shape[{block.rows, block.columns}].push_back(block.offset + shift);
  for (const auto& [shape, offsets] : by_shape)
    lists_.push_back({shape.first, shape.second, DeviceArray(backend, bytes_of(offsets), lead)});
}

void Transposition::apply(Byte* b, const Stream& stream) const {
  for (const List& list : lists_) {
    const auto size = static_cast<int>(list.offsets.contents().size() / sizeof(int));
    stream.backend().api().libsmm_acc_transpose.must(list.offsets.as<int>(), 0, size, b, type_, list.rows,
                                                     list.columns, kKernelLimit, stream.handle());
  }
  stream.sync();
}

bool launch_products(const WorkloadPlan& plan, const Operands& on, const Stream& stack_stream,
                     const Stream& c_stream) {
  Backend& backend = stack_stream.backend();
  if (is_dbm(backend)) {
    backend.api().offloadGetLastError();
    backend.api().dbm_multiply_gpu_launch_kernel(
        stack_stream.handle(), plan.alpha, plan.entries, reinterpret_cast<const dbm_task_t*>(on.host_entries),
        reinterpret_cast<const dbm_task_t*>(on.entries), reinterpret_cast<const double*>(on.a),
        reinterpret_cast<const double*>(on.b), reinterpret_cast<double*>(on.c));
    EXPECT_THAT(backend.api().offloadGetLastError(), Eq(0))
        << "offloadGetLastError after launching " + plan.text();
    return true;
  }
  Shape most{};
  for (const Shape& s : plan.shapes)
    most = {std::max(most.m, s.m), std::max(most.n, s.n), std::max(most.k, s.k)};
  return backend.api().libsmm_acc_process(
             reinterpret_cast<const int*>(on.host_entries), reinterpret_cast<const int*>(on.entries),
             plan.entries, plan.type, on.a, on.b, on.c, most.m, most.n, most.k, kKernelLimit,
             plan.shapes.size() == 1 ? 1 : 0, stack_stream.handle(), c_stream.handle()) >= 0;
}

}  // namespace accord::check
