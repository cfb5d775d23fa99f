// The rows of LIBSMM and DBM. Every block is square and holds small whole numbers, so any order of summation
// gives the same bits. The effects read their lists from the model, as a kernel reads them from the device.
#include <cstring>

#include "harness/operations.hpp"

namespace accord::check {
namespace {

// As in reproducer.c.in. Every backend has a kernel for this shape.
constexpr int kEdge = 5;
constexpr int kBlockElements = kEdge * kEdge;
// Enough for entries to share a block of C, and too few to repeat a block that is transposed.
constexpr int kListEntries = 6;
constexpr int kOperandBlocks = kKernelOperandSize / (kBlockElements * sizeof(double));
constexpr int kLargestTransposed = 80;

template <class T>
T* as(Byte* bytes) {
  return reinterpret_cast<T*>(bytes);
}

// Entries of `width` numbers end with the offsets of A, B and C, which count from `first`.
void multiply_in_model(const ModelBytes& model, int width, int first) {
  for (int entry = 1; entry <= kListEntries; ++entry) {
    const int* offsets = as<int>(model[3]) + entry * width - 3;
    const double *a = as<double>(model[1]) + offsets[0] - first,
                 *b = as<double>(model[2]) + offsets[1] - first;
    double* c = as<double>(model[0]) + offsets[2] - first;
    for (int i = 0; i < kBlockElements; ++i) {
      for (int k = 0; k < kBlockElements; k += kEdge) c[i] += a[k + i % kEdge] * b[k + i / kEdge];
    }
  }
}

void transpose_in_model(const ModelBytes& model, const Arguments& /*arguments*/) {
  for (int entry = 0; entry < kListEntries; ++entry) {
    double* block = as<double>(model[0]) + as<int>(model[1])[entry];
    for (int i = 0; i < kBlockElements; ++i) {
      if (i % kEdge < i / kEdge) std::swap(block[i], block[i % kEdge * kEdge + i / kEdge]);
    }
  }
}

void norms_in_model(const ModelBytes& model, const Arguments& /*arguments*/) {
  for (int entry = 0; entry < kListEntries; ++entry) {
    const double* block = as<double>(model[1]) + as<int>(model[2])[entry];
    double sum = 0;
    for (int i = 0; i < as<int>(model[3])[entry]; ++i) sum += block[i] * block[i];
    as<float>(model[0])[entry] = static_cast<float>(sum);
  }
}

// Never 0, since the sign of a sum of zeros depends on its order.
void write_numbers(const ModelBytes& model, const Arguments& a) {
  for (std::size_t i = 0; i < a.size / sizeof(double); ++i)
    as<double>(model[0])[i] = 1.0 + (a.value + i * 5) % 7;
}

void write_list(const ModelBytes& model, const Arguments& a) {
  const std::vector<int> list = list_of(a.content, a.value);
  std::memcpy(model[0], list.data(), list.size() * sizeof(int));
}

void copy_model_to_host(Backend& /*backend*/, const Arguments& a, const ModelBytes& model) {
  std::memcpy(a.operands[0].address(), model[0], a.size);
}

template <class T>
T* operand(const Arguments& a, int index) {
  return as<T>(a.operands[index].address());
}

void launch_stack(Backend& backend, const Arguments& a, const ModelBytes& /*model*/) {
  if (backend.api().libsmm_acc_process(operand<int>(a, 4), operand<int>(a, 3), kListEntries,
                                       dbcsr_type_real_8, operand<double>(a, 1), operand<double>(a, 2),
                                       operand<double>(a, 0), kEdge, kEdge, kEdge, kLargestTransposed, 1,
                                       *a.stream, *a.stream) < 0)
    throw Declined();
}

void launch_batch(Backend& backend, const Arguments& a, const ModelBytes& /*model*/) {
  backend.api().dbm_multiply_gpu_launch_kernel(*a.stream, 1, kListEntries, operand<dbm_task_t>(a, 4),
                                               operand<dbm_task_t>(a, 3), operand<double>(a, 1),
                                               operand<double>(a, 2), operand<double>(a, 0));
}

void launch_transpose(Backend& backend, const Arguments& a, const ModelBytes& /*model*/) {
  backend.api().libsmm_acc_transpose.must(operand<int>(a, 1), 0, kListEntries, operand<double>(a, 0),
                                          dbcsr_type_real_8, kEdge, kEdge, kLargestTransposed, *a.stream);
}

void launch_norms(Backend& backend, const Arguments& a, const ModelBytes& /*model*/) {
  if (backend.api().c_calculate_norms(operand<double>(a, 1), kListEntries, operand<int>(a, 2),
                                      operand<int>(a, 3), operand<float>(a, 0), *a.stream) != 0)
    throw Declined();
}

void make_view(Backend& backend, const Arguments& a, const ModelBytes& /*model*/) {
  void* view = nullptr;
  backend.api().c_dbcsr_acc_dev_mem_set_ptr.must(&view, *a.operands[0].base, a.operands[0].offset);
  if (view != a.operands[0].address()) throw CallFailed("a view is not its base plus its offset");
}

constexpr Operand device_input(const char* name, Content content) {
  return {name, Side::device, Operand::Use::reads, content};
}

}  // namespace

std::vector<int> list_of(Content content, int value) {
  std::vector<int> list;
  for (int entry = 0; entry < kListEntries; ++entry) {
    const auto offset = [&](int block) { return (value + block) % kOperandBlocks * kBlockElements; };
    const int a = offset(entry), b = offset(3 * entry + 1), c = offset(entry / 2);
    if (content == Content::stack) list.insert(list.end(), {a + 1, b + 1, c + 1});
    if (content == Content::host_stack)
      list.insert(list.end(), {kEdge, kEdge, kEdge, a + 1, b + 1, c + 1, entry / 2 + 1});
    if (content == Content::tasks) list.insert(list.end(), {kEdge, kEdge, kEdge, a, b, c});
    if (content == Content::offsets) list.push_back(a);
    if (content == Content::counts) list.push_back(kBlockElements);
  }
  return list;
}

// clang-format off
std::vector<Operation> kernel_operations() {
  using Use = Operand::Use;
  const Operand to_host = {"to", Side::host, Use::writes};
  const Spelling copy_model = {"memcpy", "{function}({to}, {to_model}, {size});"};
  const Operand c = {"c", Side::device, Use::writes, Content::numbers};
  const Operand a = device_input("a", Content::numbers), b = device_input("b", Content::numbers);
  return {
    {.op = Op::host_numbers, .operands = {to_host}, .effect = {write_numbers, "write_numbers({to_model}, {value}, {size});"},
     .call = copy_model_to_host, .offload = copy_model, .acc = copy_model, .with_kernels = true},
    {.op = Op::host_list, .operands = {to_host}, .effect = {write_list, "WRITE_LIST({to_model}, {numbers});"},
     .call = copy_model_to_host, .offload = copy_model, .acc = copy_model, .with_kernels = true},

    {.op = Op::multiply_stack,
     .operands = {c, a, b, device_input("list", Content::stack), {"host_list", Side::host, Use::reads, Content::host_stack}},
     .orders = Orders::behind_stream,
     .effect = {[](const ModelBytes& model, const Arguments&) { multiply_in_model(model, 3, 1); },
                "multiply({c_model}, {a_model}, {b_model}, {list_model}, 3, 1);"},
     .call = launch_stack, .offload = {},
     .acc = {"libsmm_acc_process", "if ({function}((void*){host_list}, (void*){list}, ENTRIES, 3, {a}, {b}, {c}, "
                                   "EDGE, EDGE, EDGE, 80, 1, {stream}, {stream}) >= 0)"},
     .weight = 6, .with_kernels = true, .may_decline = true},
    {.op = Op::multiply_batch,
     .operands = {c, a, b, device_input("list", Content::tasks), {"host_list", Side::host, Use::reads, Content::tasks}},
     .orders = Orders::behind_stream,
     .effect = {[](const ModelBytes& model, const Arguments&) { multiply_in_model(model, 6, 0); },
                "multiply({c_model}, {a_model}, {b_model}, {list_model}, 6, 0);"},
     .call = launch_batch,
     .offload = {"dbm_multiply_gpu_launch_kernel", "{function}({stream}, 1, ENTRIES, (void*){host_list}, (void*){list}, "
                                                   "(void*){a}, (void*){b}, (void*){c});"},
     .acc = {}, .weight = 10, .with_kernels = true},
    {.op = Op::transpose, .operands = {c, device_input("list", Content::offsets)}, .orders = Orders::behind_stream,
     .effect = {transpose_in_model, "transpose({c_model}, {list_model});"}, .call = launch_transpose, .offload = {},
     .acc = {"libsmm_acc_transpose", "OK({function}((void*){list}, 0, ENTRIES, {c}, 3, EDGE, EDGE, 80, {stream}));"},
     .weight = 2, .with_kernels = true},
    {.op = Op::norms,
     .operands = {{"to", Side::device, Use::writes}, a, device_input("list", Content::offsets), device_input("counts", Content::counts)},
     .orders = Orders::behind_stream,
     .effect = {norms_in_model, "norms({to_model}, {a_model}, {list_model}, {counts_model});"}, .call = launch_norms, .offload = {},
     .acc = {"c_calculate_norms", "if ({function}((void*){a}, ENTRIES, (void*){list}, (void*){counts}, (void*){to}, {stream}) == 0)"},
     .weight = 2, .with_kernels = true, .may_decline = true},
    {.op = Op::view, .operands = {device_input("from", Content::bytes)}, .call = make_view, .offload = {},
     .acc = {"c_dbcsr_acc_dev_mem_set_ptr",
             "{{ void* view; OK({function}(&view, {from_base}, {from_offset})); OK(view != {from}); }}"},
     .weight = 1, .with_kernels = true}};
}
// clang-format on

}  // namespace accord::check
