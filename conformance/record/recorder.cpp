// Stands in front of a backend, and notes each call that changes memory or order.
//
// What makes an object is noted after its call and all else before, so that a handle that another thread gets
// next never appears too soon. Calls that a backend makes to itself are not noted.
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

#include "trace.hpp"

namespace accord::record {
namespace {

thread_local int depth = 0;

void* backends_own(const char* name) {
  void* function = dlsym(RTLD_NEXT, name);
  if (function != nullptr) return function;
  std::fprintf(stderr, "accord-record: the program is not linked to a shared library that has %s\n", name);
  std::abort();
}

template <class Function, class... Arguments>
auto call_inside(Function* function, Arguments... arguments) {
  struct Inside {
    Inside() { ++depth; }
    ~Inside() { --depth; }
  } const inside;
  return function(arguments...);
}

#define BACKEND(name, ...)                                                             \
  [&] {                                                                                \
    static auto* const own = reinterpret_cast<decltype(&(name))>(backends_own(#name)); \
    return call_inside(own __VA_OPT__(, ) __VA_ARGS__);                                \
  }()

template <class Value>
std::uint64_t number_of(Value value) {
  if constexpr (std::is_pointer_v<Value>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

template <class... Values>
Numbers numbers_of(Values... values) {
  return {number_of(values)...};
}

// A 0 is an empty command, or a NULL that stands for no object.
void note(const char* interface, const char* operation, const Numbers& numbers) {
  if (depth == 0 && std::ranges::count(numbers, 0) == 0) write_call(interface, operation, numbers);
}

void offload(const char* operation, auto... values) { note("offload", operation, numbers_of(values...)); }
void acc(const char* operation, auto... values) { note("acc", operation, numbers_of(values...)); }

// An allocation of no bytes may still have to be freed.
std::size_t at_least_one(std::size_t size) { return std::max<std::size_t>(size, 1); }

// Behind its upload, which may still be queued.
std::vector<int> device_list(const int* list, int size, void* stream) {
  std::vector<int> numbers(std::max(size, 0));
  if (depth == 0 && size > 0 &&
      (BACKEND(c_dbcsr_acc_memcpy_d2h, list, numbers.data(), numbers.size() * sizeof(int), stream) != 0 ||
       BACKEND(c_dbcsr_acc_stream_sync, stream) != 0)) {
    std::fputs("accord-record: cannot read a kernel's list from the device\n", stderr);
    std::abort();
  }
  return numbers;
}

void note_kernel(const char* interface, const char* operation, Numbers numbers,
                 const std::vector<int>& entries) {
  numbers.insert(numbers.end(), entries.begin(), entries.end());
  if (depth == 0 && !entries.empty() && numbers[0] != 0) write_call(interface, operation, numbers);
}

}  // namespace

// clang-format off
extern "C" {

void offloadStreamCreate(void** stream) { BACKEND(offloadStreamCreate, stream), offload("create-stream", *stream); }
void offloadStreamDestroy(void* stream) { offload("destroy-stream", stream), BACKEND(offloadStreamDestroy, stream); }
void offloadStreamSynchronize(void* stream) { offload("stream-sync", stream), BACKEND(offloadStreamSynchronize, stream); }
void offloadStreamWaitEvent(void* stream, void* event) { offload("wait", stream, event), BACKEND(offloadStreamWaitEvent, stream, event); }
void offloadEventCreate(void** event) { BACKEND(offloadEventCreate, event), offload("create-event", *event); }
void offloadEventDestroy(void* event) { offload("destroy-event", event), BACKEND(offloadEventDestroy, event); }
void offloadEventRecord(void* event, void* stream) { offload("record", stream, event), BACKEND(offloadEventRecord, event, stream); }
void offloadEventSynchronize(void* event) { offload("event-sync", event), BACKEND(offloadEventSynchronize, event); }
void offloadDeviceSynchronize() { offload("device-sync"), BACKEND(offloadDeviceSynchronize); }
void offloadMalloc(void** ptr, size_t size) { BACKEND(offloadMalloc, ptr, size), offload("allocate", *ptr, at_least_one(size)); }
void offloadFree(void* ptr) { offload("free", ptr), BACKEND(offloadFree, ptr); }
void offloadMallocHost(void** ptr, size_t size) { BACKEND(offloadMallocHost, ptr, size), offload("allocate-pinned", *ptr, at_least_one(size)); }
void offloadFreeHost(void* ptr) { offload("free-pinned", ptr), BACKEND(offloadFreeHost, ptr); }
// clang-format on

bool offloadEventQuery(void* event) {
  const bool done = BACKEND(offloadEventQuery, event);
  offload(done ? "poll" : "query", event);
  return done;
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  offload("upload", stream, to, from, size);
  BACKEND(offloadMemcpyAsyncHtoD, to, from, size, stream);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  offload("download", stream, to, from, size);
  BACKEND(offloadMemcpyAsyncDtoH, to, from, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  offload("copy", stream, to, from, size);
  BACKEND(offloadMemcpyAsyncDtoD, to, from, size, stream);
}

void offloadMemcpyHtoD(void* to, const void* from, size_t size) {
  offload("sync-upload", to, from, size);
  BACKEND(offloadMemcpyHtoD, to, from, size);
}

void offloadMemcpyDtoH(void* to, const void* from, size_t size) {
  offload("sync-download", to, from, size);
  BACKEND(offloadMemcpyDtoH, to, from, size);
}

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  offload(val == 0 ? "zero" : "fill", stream, ptr, size);
  BACKEND(offloadMemsetAsync, ptr, val, size, stream);
}

void offloadMemset(void* ptr, int val, size_t size) {
  offload("sync-fill", ptr, size);
  BACKEND(offloadMemset, ptr, val, size);
}

void dbm_multiply_gpu_launch_kernel(void* stream, double alpha, int ntasks, const dbm_task_t* tasks_host,
                                    const dbm_task_t* tasks, const double* pack_a_data,
                                    const double* pack_b_data, double* shard_c_data) {
  std::vector<int> entries;
  for (int i = 0; i < ntasks; ++i) {
    const dbm_task_t& task = tasks_host[i];
    entries.insert(entries.end(), {task.m, task.n, task.k, task.offset_a, task.offset_b, task.offset_c});
  }
  note_kernel("offload", "batch", numbers_of(stream, shard_c_data, pack_a_data, pack_b_data, tasks), entries);
  BACKEND(dbm_multiply_gpu_launch_kernel, stream, alpha, ntasks, tasks_host, tasks, pack_a_data, pack_b_data,
          shard_c_data);
}

// clang-format off
int c_dbcsr_acc_device_synchronize() { return acc("device-sync"), BACKEND(c_dbcsr_acc_device_synchronize); }
int c_dbcsr_acc_stream_destroy(void* stream) { return acc("destroy-stream", stream), BACKEND(c_dbcsr_acc_stream_destroy, stream); }
int c_dbcsr_acc_stream_sync(void* stream) { return acc("stream-sync", stream), BACKEND(c_dbcsr_acc_stream_sync, stream); }
int c_dbcsr_acc_event_destroy(void* event) { return acc("destroy-event", event), BACKEND(c_dbcsr_acc_event_destroy, event); }
int c_dbcsr_acc_event_synchronize(void* event) { return acc("event-sync", event), BACKEND(c_dbcsr_acc_event_synchronize, event); }
int c_dbcsr_acc_dev_mem_deallocate(void* dev_mem) { return acc("free", dev_mem), BACKEND(c_dbcsr_acc_dev_mem_deallocate, dev_mem); }
// clang-format on

int c_dbcsr_acc_stream_create(void** stream_p, const char* name, int priority) {
  const int code = BACKEND(c_dbcsr_acc_stream_create, stream_p, name, priority);
  if (code == 0) acc("create-stream", *stream_p);
  return code;
}

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  acc("wait", stream, event);
  return BACKEND(c_dbcsr_acc_stream_wait_event, stream, event);
}

int c_dbcsr_acc_event_create(void** event_p) {
  const int code = BACKEND(c_dbcsr_acc_event_create, event_p);
  if (code == 0) acc("create-event", *event_p);
  return code;
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  acc("record", stream, event);
  return BACKEND(c_dbcsr_acc_event_record, event, stream);
}

int c_dbcsr_acc_event_query(void* event, int* has_occurred) {
  const int code = BACKEND(c_dbcsr_acc_event_query, event, has_occurred);
  if (code == 0) acc(*has_occurred > 0 ? "poll" : "query", event);
  return code;
}

int c_dbcsr_acc_dev_mem_allocate(void** dev_mem, size_t nbytes) {
  const int code = BACKEND(c_dbcsr_acc_dev_mem_allocate, dev_mem, nbytes);
  if (code == 0) acc("allocate", *dev_mem, at_least_one(nbytes));
  return code;
}

int c_dbcsr_acc_host_mem_allocate(void** host_mem, size_t nbytes, void* stream) {
  const int code = BACKEND(c_dbcsr_acc_host_mem_allocate, host_mem, nbytes, stream);
  if (code == 0) acc("allocate-pinned", *host_mem, at_least_one(nbytes));
  return code;
}

int c_dbcsr_acc_host_mem_deallocate(void* host_mem, void* stream) {
  acc("free-pinned", host_mem);
  return BACKEND(c_dbcsr_acc_host_mem_deallocate, host_mem, stream);
}

int c_dbcsr_acc_memcpy_h2d(const void* host_mem, void* dev_mem, size_t nbytes, void* stream) {
  acc("upload", stream, dev_mem, host_mem, nbytes);
  return BACKEND(c_dbcsr_acc_memcpy_h2d, host_mem, dev_mem, nbytes, stream);
}

int c_dbcsr_acc_memcpy_d2h(const void* dev_mem, void* host_mem, size_t nbytes, void* stream) {
  acc("download", stream, host_mem, dev_mem, nbytes);
  return BACKEND(c_dbcsr_acc_memcpy_d2h, dev_mem, host_mem, nbytes, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* devmem_src, void* devmem_dst, size_t nbytes, void* stream) {
  acc("copy", stream, devmem_dst, devmem_src, nbytes);
  return BACKEND(c_dbcsr_acc_memcpy_d2d, devmem_src, devmem_dst, nbytes, stream);
}

int c_dbcsr_acc_memset_zero(void* dev_mem, size_t offset, size_t nbytes, void* stream) {
  acc("zero", stream, number_of(dev_mem) + offset, nbytes);
  return BACKEND(c_dbcsr_acc_memset_zero, dev_mem, offset, nbytes, stream);
}

// A stack that this backend declines is noted too, since another may take it.
int libsmm_acc_process(const int* host_param_stack, const int* dev_param_stack, int stack_size,
                       libsmm_acc_data_t datatype, const void* dev_a_data, const void* dev_b_data,
                       void* dev_c_data, int m_max, int n_max, int k_max, int max_kernel_dim, int def_mnk,
                       void* stack_stream, void* c_stream) {
  Numbers head =
      numbers_of(stack_stream, dev_c_data, dev_a_data, dev_b_data, dev_param_stack, datatype, def_mnk == 1);
  std::vector<int> entries;
  if (def_mnk == 1) {
    for (const int edge : {m_max, n_max, k_max}) head.push_back(edge);
    entries = device_list(dev_param_stack, 3 * stack_size, stack_stream);
    for (int& offset : entries) --offset;
  }
  for (int i = 0; def_mnk != 1 && i < stack_size; ++i) {
    const int* row = host_param_stack + std::ptrdiff_t{7} * i;
    entries.insert(entries.end(), {row[0], row[1], row[2], row[3] - 1, row[4] - 1, row[5] - 1});
  }
  note_kernel("acc", "stack", head, entries);
  return BACKEND(libsmm_acc_process, host_param_stack, dev_param_stack, stack_size, datatype, dev_a_data,
                 dev_b_data, dev_c_data, m_max, n_max, k_max, max_kernel_dim, def_mnk, stack_stream,
                 c_stream);
}

// A backend need transpose only doubles, and only blocks of up to 80 x 80.
int libsmm_acc_transpose(const int* dev_trs_stack, int offset, int stack_size, void* dev_data,
                         libsmm_acc_data_t datatype, int m, int n, int max_kernel_dim, void* stream) {
  if (datatype == dbcsr_type_real_8 && std::max(m, n) <= 80) {
    note_kernel("acc", "transpose", numbers_of(stream, dev_data, dev_trs_stack + offset, m, n, 0),
                device_list(dev_trs_stack + offset, stack_size, stream));
  }
  return BACKEND(libsmm_acc_transpose, dev_trs_stack, offset, stack_size, dev_data, datatype, m, n,
                 max_kernel_dim, stream);
}

int c_calculate_norms(const double* mat, int nblks, const int* offsets, const int* nelems, float* norms,
                      void* stream_ptr) {
  const std::vector<int> firsts = device_list(offsets, nblks, stream_ptr),
                         counts = device_list(nelems, nblks, stream_ptr);
  std::vector<int> entries;
  for (std::size_t i = 0; i < firsts.size(); ++i) entries.insert(entries.end(), {counts[i], firsts[i]});
  note_kernel("acc", "norms", numbers_of(stream_ptr, norms, mat, offsets, nelems), entries);
  return BACKEND(c_calculate_norms, mat, nblks, offsets, nelems, norms, stream_ptr);
}

}  // extern "C"

}  // namespace accord::record
