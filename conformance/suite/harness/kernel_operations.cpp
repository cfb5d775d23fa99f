// The rows of LIBSMM and DBM. reproducer_kernels.c.in has the same effects in C.
#include <complex>
#include <cstring>

#include "harness/operations.hpp"

namespace accord::check {
namespace {

template <class T>
T* as(Byte* bytes) {
  return reinterpret_cast<T*>(bytes);
}

template <class Element>
void add_products(const ModelBytes& model, const KernelWork& work, Element alpha, bool always_transposed) {
  for (const Product& p : work.products()) {
    const int m = p.shape.m, n = p.shape.n, k = p.shape.k;
    const bool transposed = always_transposed || std::max(n, k) <= work.limit();
    const Element *a = as<Element>(model[1]) + p.a, *b = as<Element>(model[2]) + p.b;
    Element* c = as<Element>(model[0]) + p.c;
    for (std::ptrdiff_t j = 0; j < n; ++j) {
      for (std::ptrdiff_t l = 0; l < k; ++l) {
        const Element factor = alpha * b[transposed ? j + l * n : l + j * k];
#pragma omp simd
        for (int i = 0; i < m; ++i) c[i + j * m] += a[i + l * m] * factor;
      }
    }
  }
}

void add_stack(const ModelBytes& model, const Arguments& a) {
  if (a.type == dbcsr_type_real_4) add_products<float>(model, *a.work, 1, false);
  if (a.type == dbcsr_type_real_8) add_products<double>(model, *a.work, 1, false);
  if (a.type == dbcsr_type_complex_4) add_products<std::complex<float>>(model, *a.work, 1, false);
  if (a.type == dbcsr_type_complex_8) add_products<std::complex<double>>(model, *a.work, 1, false);
}

void add_batch(const ModelBytes& model, const Arguments& a) {
  add_products<double>(model, *a.work, a.value, true);
}

void transpose_in_model(const ModelBytes& model, const Arguments& a) {
  for (const Product& p : a.work->products()) {
    double* block = as<double>(model[0]) + p.c;
    const Values old(block, block + p.shape.m * p.shape.n);
    for (std::size_t i = 0; i < old.size(); ++i) block[i / p.shape.m + i % p.shape.m * p.shape.n] = old[i];
  }
}

void norms_in_model(const ModelBytes& model, const Arguments& a) {
  auto* norm = as<float>(model[0]);
  for (const Product& p : a.work->products()) {
    double sum = 0;
    for (const double value : std::span(as<double>(model[1]) + p.a, p.shape.m * p.shape.k))
      sum += value * value;
    *norm++ = static_cast<float>(sum);
  }
}

template <class Part>
void write_parts(Part* parts, const Arguments& a) {
  const auto largest = static_cast<int>(largest_new_number(a.type, a.value));
  for (std::uint32_t i = 0; i < a.size / sizeof(Part); ++i) {
    const std::uint32_t mixed = (i + 1) * 2654435761U + a.value * 40503U;
    const auto drawn = static_cast<int>((mixed ^ mixed >> 15) * 2246822519U >> 16);
    parts[i] = static_cast<Part>((drawn & (2 * largest - 1)) - largest + 1);
  }
  // The whole range counts as written, also if it ends within a number.
  std::memset(parts + a.size / sizeof(Part), 0, a.size % sizeof(Part));
}

void write_numbers(const ModelBytes& model, const Arguments& a) {
  size_of(a.type) / parts_of(a.type) == sizeof(float) ? write_parts(as<float>(model[0]), a)
                                                      : write_parts(as<double>(model[0]), a);
}

void write_list(const ModelBytes& model, const Arguments& a) {
  std::memcpy(model[0], a.work->list(a.content).data(), a.size);
}

template <class T>
T* operand(const Arguments& a, int index) {
  return as<T>(a.operands[index].address());
}

void launch_stack(Backend& backend, const Arguments& a) {
  const Shape shape = a.work->largest();
  const int slack = a.work->one_shape() ? 0 : a.value, m = shape.m + slack, n = shape.n + slack,
            k = shape.k + slack;
  if (backend.api().libsmm_acc_process(operand<int>(a, 4), operand<int>(a, 3), a.work->entries(), a.type,
                                       operand<void>(a, 1), operand<void>(a, 2), operand<void>(a, 0), m, n, k,
                                       a.work->limit(), a.work->one_shape() ? 1 : 0, *a.stream,
                                       *a.stream) < 0)
    throw Declined();
}

void launch_batch(Backend& backend, const Arguments& a) {
  backend.api().dbm_multiply_gpu_launch_kernel(
      *a.stream, a.value, a.work->entries(), operand<dbm_task_t>(a, 4), operand<dbm_task_t>(a, 3),
      operand<double>(a, 1), operand<double>(a, 2), operand<double>(a, 0));
}

void launch_transpose(Backend& backend, const Arguments& a) {
  backend.api().libsmm_acc_transpose.must(operand<int>(a, 1), a.work->skipped(), a.work->entries(),
                                          operand<double>(a, 0), dbcsr_type_real_8, a.work->largest().m,
                                          a.work->largest().n, a.work->limit(), *a.stream);
}

void launch_norms(Backend& backend, const Arguments& a) {
  if (backend.api().c_calculate_norms(operand<double>(a, 1), a.work->entries(), operand<int>(a, 2),
                                      operand<int>(a, 3), operand<float>(a, 0), *a.stream) != 0)
    throw Declined();
}

void make_view(Backend& backend, const Arguments& a) {
  void* view = nullptr;
  backend.api().c_dbcsr_acc_dev_mem_set_ptr.must(&view, *a.operands[0].base, a.operands[0].offset);
  if (view != a.operands[0].address()) throw CallFailed("a view is not its base plus its offset");
}

constexpr Operand device_input(const char* name, Content content) {
  return {name, Side::device, Operand::Use::reads, content};
}

}  // namespace

// clang-format off
std::vector<Operation> kernel_operations() {
  using Use = Operand::Use;
  const Operand to_host = {"to", Side::host, Use::writes};
  const Operand c = {"c", Side::device, Use::updates, Content::matrix_c};
  const Operand a = device_input("a", Content::matrix_a), b = device_input("b", Content::matrix_b);
  return {
    {.op = Op::host_numbers, .name = "host-numbers", .operands = {to_host},
     .effect = {write_numbers, "write_numbers({to}, {type}, {value}, {size});"}, .offload = {""}, .acc = {""}, .with_kernels = true},
    {.op = Op::host_list, .name = "host-list", .operands = {to_host}, .effect = {write_list, "memcpy({to}, {list}, {size});"},
     .offload = {""}, .acc = {""}, .with_kernels = true},
    {.op = Op::multiply_stack, .name = "stack", .rule = "KERNEL-COMMON-SHAPES",
     .operands = {c, a, b, device_input("stack", Content::stack), {"host_stack", Side::host, Use::reads, Content::host_stack}},
     .orders = Orders::behind_stream,
     .effect = {add_stack, "multiply({c}, {a}, {b}, (void*){host_stack}, {entries}, {type}, 1, {limit});"}, .call = launch_stack,
     .acc = {"libsmm_acc_process", "declined[{number}] = {function}((void*){host_stack}, (void*){stack}, {entries}, {type}, "
                                   "{a}, {b}, {c}, {m} + {slack}, {n} + {slack}, {k} + {slack}, "
                                   "{limit}, {one_shape}, {stream}, {stream}) < 0;"},
     .weight = 12, .with_kernels = true, .may_decline = true},
    {.op = Op::multiply_batch, .name = "batch", .rule = "KERNEL-MIXED-SHAPES",
     .operands = {c, a, b, device_input("tasks", Content::tasks), {"host_tasks", Side::host, Use::reads, Content::tasks}},
     .orders = Orders::behind_stream,
     .effect = {add_batch, "multiply({c}, {a}, {b}, (void*){host_tasks}, {entries}, {type}, {value}, 0);"}, .call = launch_batch,
     .offload = {"dbm_multiply_gpu_launch_kernel", "{function}({stream}, {value}, {entries}, (void*){host_tasks}, (void*){tasks}, "
                                                   "(void*){a}, (void*){b}, (void*){c});"},
     .weight = 18, .with_kernels = true},
    {.op = Op::transpose, .name = "transpose", .rule = "SMM-TRANSPOSES-BLOCKS", .operands = {c, device_input("blocks", Content::blocks)},
     .orders = Orders::behind_stream,
     .effect = {transpose_in_model, "transpose((void*){c}, (int*){blocks} + {skipped}, {entries}, {m}, {n});"}, .call = launch_transpose,
     .acc = {"libsmm_acc_transpose", "OK({function}((void*){blocks}, {skipped}, {entries}, {c}, 3, {m}, {n}, {limit}, {stream}));"},
     .weight = 5, .with_kernels = true},
    {.op = Op::norms, .name = "norms", .rule = "SMM-NORMS-RIGHT",
     .operands = {{"to", Side::device, Use::updates, Content::norms}, a, device_input("offsets", Content::offsets),
                  device_input("counts", Content::counts)},
     .orders = Orders::behind_stream,
     .effect = {norms_in_model, "norms((void*){to}, (void*){a}, (void*){offsets}, (void*){counts}, {entries});"}, .call = launch_norms,
     .acc = {"c_calculate_norms", "declined[{number}] = {function}((void*){a}, {entries}, (void*){offsets}, (void*){counts}, "
                                  "(void*){to}, {stream}) != 0;"},
     .weight = 5, .with_kernels = true, .may_decline = true},
    {.op = Op::view, .name = "view", .rule = "VIEW-ADDS-BYTES", .operands = {device_input("from", Content::bytes)}, .call = make_view,
     .acc = {"c_dbcsr_acc_dev_mem_set_ptr",
             "{{ void* view; OK({function}(&view, {from_base}, {from_offset})); OK(view != {from}); }}"},
     .weight = 1, .with_kernels = true}};
}
// clang-format on

}  // namespace accord::check
