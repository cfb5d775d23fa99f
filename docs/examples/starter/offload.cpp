// CP2K's offload interface. Copies take (destination, source), and a call that cannot do its job aborts.
#include <accord/offload.h>

#include "device.hpp"

using starter::Event;
using starter::Memory;
using starter::Stream;

namespace {

void* allocate_or_abort(const char* function, Memory kind, size_t size) {
  if (void* memory = starter::allocate(kind, size)) return memory;
  fprintf(stderr, "%s: no room for %zu bytes\n", function, size);
  abort();
}

// A call with no stream comes after the work of all streams, and before any later work.
void without_stream(const std::function<void(Stream&)>& submit) {
  starter::synchronize_device();
  Stream& stream = Stream::from(nullptr);
  submit(stream);
  stream.end().wait();
}

}  // namespace

const char* offloadGetErrorName(offloadError_t error) {
  if (error == starter::kOutOfMemory) return "out of memory";
  if (error == starter::kNoSuchDevice) return "no such device";
  return error == offloadSuccess ? "success" : "unknown error";
}
offloadError_t offloadGetLastError() { return starter::take_error(); }

void offloadStreamCreate(offloadStream_t* stream) { *stream = new Stream; }
void offloadStreamDestroy(offloadStream_t stream) { delete static_cast<Stream*>(stream); }
void offloadStreamSynchronize(offloadStream_t stream) { Stream::from(stream).end().wait(); }
void offloadStreamWaitEvent(offloadStream_t stream, offloadEvent_t event) {
  Stream::from(stream).wait_for(Event::from(event).point());
}
void offloadDeviceSynchronize() { starter::synchronize_device(); }

void offloadEventCreate(offloadEvent_t* event) { *event = new Event; }
void offloadEventDestroy(offloadEvent_t event) { delete static_cast<Event*>(event); }
void offloadEventRecord(offloadEvent_t event, offloadStream_t stream) {
  Event::from(event).record(Stream::from(stream));
}
void offloadEventSynchronize(offloadEvent_t event) { Event::from(event).point().wait(); }
bool offloadEventQuery(offloadEvent_t event) { return Event::from(event).point().reached(); }

void offloadMalloc(void** ptr, size_t size) { *ptr = allocate_or_abort(__func__, Memory::device, size); }
void offloadFree(void* ptr) { starter::release(Memory::device, ptr); }
void offloadMallocHost(void** ptr, size_t size) { *ptr = allocate_or_abort(__func__, Memory::pinned, size); }
void offloadFreeHost(void* ptr) { starter::release(Memory::pinned, ptr); }

void offloadMemcpyAsyncHtoD(void* ptr_dev, const void* ptr_hst, size_t size, offloadStream_t stream) {
  Stream::from(stream).transfer(ptr_dev, ptr_hst, size, ptr_hst);
}
void offloadMemcpyAsyncDtoH(void* ptr_hst, const void* ptr_dev, size_t size, offloadStream_t stream) {
  Stream::from(stream).transfer(ptr_hst, ptr_dev, size, ptr_hst);
}
void offloadMemcpyAsyncDtoD(void* dst, const void* src, size_t size, offloadStream_t stream) {
  Stream::from(stream).copy(dst, src, size);
}
void offloadMemsetAsync(void* ptr, int val, size_t size, offloadStream_t stream) {
  Stream::from(stream).fill(ptr, val, size);
}

void offloadMemcpyHtoD(void* ptr_dev, const void* ptr_hst, size_t size) {
  without_stream([=](Stream& stream) { stream.transfer(ptr_dev, ptr_hst, size, ptr_hst); });
}
void offloadMemcpyDtoH(void* ptr_hst, const void* ptr_dev, size_t size) {
  without_stream([=](Stream& stream) { stream.transfer(ptr_hst, ptr_dev, size, ptr_hst); });
}
void offloadMemset(void* ptr, int val, size_t size) {
  without_stream([=](Stream& stream) { stream.fill(ptr, val, size); });
}

// On the host a symbol is its own storage, and kernels allocate from a heap that grows by itself.
void offloadMemcpyToSymbol(const void* symbol, const void* src, size_t count) {
  offloadMemcpyHtoD(const_cast<void*>(symbol), src, count);
}
void offloadEnsureMallocHeapSize(size_t /*required_size*/) {}
