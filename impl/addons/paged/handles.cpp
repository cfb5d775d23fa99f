#include "handles.hpp"

#include <accord/accord.h>
#include <accord/offload.h>

namespace accord::paged::detail {

void check(int status, Cause cause) {
  if (status == 0) return;
  const std::string message = accord_error_message();
  c_dbcsr_acc_clear_errors();  // The exception carries it from here.
  fail(cause, message);
}

void check_opencl(cl_int status, const std::string& action) {
  if (status != CL_SUCCESS) fail(Cause::device, action, " failed with ", offloadGetErrorName(status));
}

Handle new_stream(const char* name) {
  void* stream = nullptr;
  check(c_dbcsr_acc_stream_create(&stream, name, -1));
  return {stream, c_dbcsr_acc_stream_destroy};
}

Handle new_event() {
  void* event = nullptr;
  check(c_dbcsr_acc_event_create(&event));
  return {event, c_dbcsr_acc_event_destroy};
}

Handle new_device_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(c_dbcsr_acc_dev_mem_allocate(&memory, bytes), Cause::capacity);
  return {memory, c_dbcsr_acc_dev_mem_deallocate};
}

Handle new_host_memory(std::size_t bytes, bool pinned) {
  void* memory = nullptr;
  if (pinned) {
    check(c_dbcsr_acc_host_mem_allocate(&memory, bytes, nullptr), Cause::capacity);
    return {memory, [](void* pointer) { c_dbcsr_acc_host_mem_deallocate(pointer, nullptr); }};
  }
  memory = std::aligned_alloc(4096, bytes);
  if (memory == nullptr) fail(Cause::capacity, "cannot allocate ", bytes, " bytes for the host tier");
  return {memory, [](void* pointer) { std::free(pointer); }};
}

cl_context context_of(void* stream) {
  cl_command_queue queue = nullptr;
  check(accord_opencl_queue(stream, &queue), Cause::usage);
  cl_context context = nullptr;
  check_opencl(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr),
               "a query of the stream");
  return context;
}

void drain(void* stream) noexcept {
  // A wait that fails may not have waited. A lost device fails them all, but runs nothing either.
  for (int attempt = 0; attempt < 3 && c_dbcsr_acc_stream_sync(stream) != 0; ++attempt) {
    c_dbcsr_acc_clear_errors();
  }
}

}  // namespace accord::paged::detail
