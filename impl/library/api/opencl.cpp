// <accord/opencl.h>
#include "api/outputs.hpp"
#include "runtime/globals.hpp"
#include "runtime/state.hpp"
#include "sources.hpp"

using namespace accord::impl;

int accord_opencl_context(cl_context* context, cl_device_id* device) {
  return status_of(__func__, [&] {
    Device& active = library().active();
    if (context != nullptr) *context = active.open()->handle();
    if (device != nullptr) *device = active.info().device.get();
  });
}

int accord_opencl_program(const char* source, const char* options, cl_program* program) {
  return status_of_result(__func__, program, "program", [&] {
    return library().active().open()->programs().require(&output(source, "source"),
                                                         options != nullptr ? options : "");
  });
}

int accord_opencl_queue(void* stream, cl_command_queue* queue) {
  return status_of(__func__, [&] { output(queue, "queue") = library().stream(stream)->expose(); });
}

int accord_opencl_buffer(const void* device_pointer, cl_mem* buffer, size_t* offset) {
  return status_of(__func__, [&] {
    const Location location = library().memory().locate(device_pointer, 0, "pointer");
    output(offset, "offset") = location.offset;
    output(buffer, "buffer") = location.storage->expose();
  });
}

int accord_opencl_symbol(const void* symbol, cl_mem* buffer, size_t* size) {
  return status_of(__func__, [&] {
    const Location location = locate_symbol(symbol);
    output(buffer, "buffer") = location.storage->expose();
    if (size != nullptr) *size = location.available;
  });
}

int accord_opencl_heap(cl_mem* heap, size_t* capacity) {
  return status_of(__func__, [&] {
    const Location location = locate_heap();
    output(heap, "heap") = location.storage->expose();
    if (capacity != nullptr) *capacity = location.available;
  });
}

const char* accord_opencl_heap_source(void) { return sources::kHeap; }
