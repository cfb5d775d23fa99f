#include "kernels/stacks.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <vector>

#include "kernels/argument.hpp"
#include "kernels/blocks.hpp"
#include "kernels/grouping.hpp"
#include "runtime/annotations.hpp"
#include "runtime/counters.hpp"

namespace accord::impl {
namespace {

// Reading a whole batch on the host would take longer than multiplying small blocks on a GPU. A sample is
// enough, because it decides only how fast the kernel is.
constexpr int kSampledTasks = 61;

std::optional<ElementType> supported_type(const DeviceInfo& device, libsmm_acc_data_t code) {
  const bool complex = code == dbcsr_type_complex_4 || code == dbcsr_type_complex_8;
  if (code == dbcsr_type_real_4 || code == dbcsr_type_complex_4) return ElementType{4, complex};
  // Without atomics a stack would run almost serially, and DBCSR's own fallback on the CPU is faster.
  const bool doubles = device.has_doubles && device.has_long_atomics;
  if (doubles && (code == dbcsr_type_real_8 || code == dbcsr_type_complex_8)) return ElementType{8, complex};
  return std::nullopt;
}

void check_shape(const Shape& shape) {
  require_not_negative(shape.m, "m");
  require_not_negative(shape.n, "n");
  require_not_negative(shape.k, "k");
  const long long m = shape.m, n = shape.n, k = shape.k;
  if (std::max({m * n, m * k, n * k}) > INT_MAX / 2) {
    throw Error(CL_INVALID_VALUE, text("a block of the product ", m, "x", n, "x", k, " has more than ",
                                       INT_MAX / 2, " elements"));
  }
}

void widen(Shape& bounds, const dbm_task_t& task) {
  check_shape({task.m, task.n, task.k});
  bounds = {std::max(bounds.m, task.m), std::max(bounds.n, task.n), std::max(bounds.k, task.k)};
}

void order_after(Stream& later, Stream& earlier) {
  try {
    later.wait_for(earlier.record());
  } catch (const Error&) {
    earlier.drain();  // A kernel is queued by now, and must not race with what the other stream does next.
    throw;
  }
}

OwnedMemory new_task_list(const Stream& stream, size_t bytes) {
  LibraryState& state = library();
  // Few distinct sizes, so that the blocks of earlier lists fit again.
  return OwnedMemory(state.memory().allocate(state.device_of(stream), Place::device, std::bit_ceil(bytes)));
}

/// The device stack has no shapes and another order, so a mixed stack is rebuilt from the host's.
void multiply_mixed(Stream& stream, const StackArguments& stack, ElementType type) {
  if (stack.host_entries == nullptr)
    throw Error(CL_INVALID_VALUE, "a mixed stack needs host_param_stack, which is NULL");
  Workload work{type, stack.size, {1, 1, 1}, false, stack.max_kernel_dim};
  const auto tasks = std::make_shared<std::vector<dbm_task_t>>(stack.size);
  const int* entry = stack.host_entries;
  for (dbm_task_t& task : *tasks) {
    task = {entry[0], entry[1], entry[2], entry[3] - 1, entry[4] - 1, entry[5] - 1};
    widen(work.shape, task);
    entry += 7;
  }
  LibraryState& state = library();
  const size_t bytes = tasks->size() * sizeof(dbm_task_t);
  const OwnedMemory list = new_task_list(stream, bytes);
  const Location target = state.memory().locate(list.get(), bytes, "task list");
  annotate<&accord_annotations::stage>(stack.host_entries, 7 * sizeof(int) * stack.size);
  stream.submit({"the upload of a mixed stack", {target.storage, tasks}}, [&](cl_command_queue queue,
                                                                              cl_event* event) {
    return clEnqueueWriteBuffer(queue, target.buffer(), CL_FALSE, 0, bytes, tasks->data(), 0, nullptr, event);
  });
  stream.count_staged(bytes);
  multiply(stream, work, {list.get(), stack.operands.a, stack.operands.b, stack.operands.c}, 1);
}

}  // namespace

bool process_stack(const StackArguments& stack, void* stack_stream, void* c_stream) {
  require_not_negative(stack.size, "stack_size");
  check_shape(stack.shape);
  if (stack.size == 0 || (stack.uniform && std::min({stack.shape.m, stack.shape.n, stack.shape.k}) == 0))
    return true;
  LibraryState& state = library();
  const std::shared_ptr<Stream> other =
      c_stream != nullptr && c_stream != stack_stream ? state.stream(c_stream) : nullptr;
  bool accepted = false;
  const auto work = [&](Stream& stream) {
    const std::optional<ElementType> type = supported_type(stream.context().info(), stack.type);
    if (!type) return count(Counter::declined_products, stack.size);
    if (other) stream.wait_for(other->record());
    if (stack.uniform) {
      multiply(stream, {*type, stack.size, stack.shape, true, stack.max_kernel_dim}, stack.operands, 1);
    } else {
      multiply_mixed(stream, stack, *type);
    }
    accepted = true;
    if (other) other->report_later([&] { order_after(*other, stream); });
  };
  if (stack_stream == nullptr) {
    state.active().run_alone_at_most_once(work);
  } else {
    work(*state.stream(stack_stream));
  }
  return accepted;
}

void transpose_stack(const int* starts, int first, int size, void* data, libsmm_acc_data_t type, int m, int n,
                     int max_kernel_dim, void* stream) {
  require_not_negative(first, "offset");
  require_not_negative(size, "stack_size");
  check_shape({m, n, 0});
  if (size == 0 || m == 0 || n == 0 || m > max_kernel_dim || n > max_kernel_dim) return;
  library().on_stream(stream, [&](Stream& target) {
    if (const std::optional<ElementType> element = supported_type(target.context().info(), type)) {
      transpose_blocks(target, starts, first, size, data, element->bytes(), m, n);
    }
  });
}

void process_batch(void* stream, double alpha, int size, const dbm_task_t* host_tasks,
                   const Operands& operands) {
  require_not_negative(size, "ntasks");
  if (size == 0) return;
  // CUDA ignores the host's copy, so a caller may have none.
  Workload work{{sizeof(double), false},
                size,
                host_tasks != nullptr ? Shape{1, 1, 1} : Shape{16, 16, 16},
                false,
                INT_MAX};
  const long long samples = host_tasks != nullptr ? std::min(size, kSampledTasks) : 0;
  int repeats = 0, least_block = INT_MAX;
  for (long long i = 0; i < samples; ++i) {
    const long long index = i * size / samples;
    widen(work.shape, host_tasks[index]);
    least_block = std::min(least_block, std::max(host_tasks[index].m * host_tasks[index].n, 1));
    repeats += index > 0 && host_tasks[index - 1].offset_c == host_tasks[index].offset_c ? 1 : 0;
  }
  work.scattered = 4 * repeats < samples;
  library().on_stream(stream, [&](Stream& target) {
    const DeviceInfo& device = target.context().info();
    if (!device.has_doubles)
      throw Error(CL_INVALID_OPERATION, text(device.name, " has no double precision, which DBM needs"));
    if (worth_grouping(device, host_tasks, work)) work.least_block = least_block;
    multiply(target, work, operands, alpha);
  });
}

}  // namespace accord::impl
