// CP2K's offload state, and the four device calls that its OpenCL build makes.
#include "api/boundary.hpp"
#include "api/outputs.hpp"
#include "runtime/globals.hpp"
#include "runtime/transfer.hpp"

using namespace accord::impl;

const char* offloadGetErrorName(offloadError_t error) { return error_name(error); }

offloadError_t offloadGetLastError(void) { return stored_error().clear(); }

void offloadStreamCreate(offloadStream_t* stream) {
  new_or_abort(__func__, stream, [] { return library().create_stream(nullptr); });
}

void offloadStreamDestroy(offloadStream_t stream) {
  or_abort(__func__, [&] { library().destroy_stream(stream); });
}

void offloadStreamSynchronize(offloadStream_t stream) {
  or_abort(__func__, [&] { library().synchronize(stream); });
}

void offloadStreamWaitEvent(offloadStream_t stream, offloadEvent_t event) {
  or_abort(__func__, [&] { library().wait_for_event(stream, event); });
}

void offloadEventCreate(offloadEvent_t* event) {
  new_or_abort(__func__, event, [] { return library().create_event(); });
}

void offloadEventDestroy(offloadEvent_t event) {
  or_abort(__func__, [&] { library().destroy_event(event); });
}

void offloadEventRecord(offloadEvent_t event, offloadStream_t stream) {
  or_abort(__func__, [&] { library().record_event(event, stream); });
}

void offloadEventSynchronize(offloadEvent_t event) {
  or_abort(__func__, [&] { library().latest_record(event).wait(); });
}

bool offloadEventQuery(offloadEvent_t event) {
  // Answering false for failed work, as CUDA does, would leave a polling caller to spin for ever.
  bool reached = false;
  or_abort(__func__, [&] { reached = library().latest_record(event).reached(); });
  return reached;
}

void offloadMalloc(void** ptr, size_t size) {
  new_or_abort({__func__, size}, ptr, [&] { return library().allocate(Place::device, size); });
}

void offloadFree(void* ptr) {
  or_abort(__func__, [&] { library().memory().free(Place::device, ptr); });
}

void offloadMallocHost(void** ptr, size_t size) {
  new_or_abort({__func__, size}, ptr, [&] { return library().allocate(Place::pinned, size); });
}

void offloadFreeHost(void* ptr) {
  or_abort(__func__, [&] { library().memory().free(Place::pinned, ptr); });
}

void offloadMemcpyAsyncHtoD(void* ptr_dev, const void* ptr_hst, size_t size, offloadStream_t stream) {
  or_abort({__func__, size}, [&] { upload(stream, ptr_dev, ptr_hst, size); });
}

void offloadMemcpyAsyncDtoH(void* ptr_hst, const void* ptr_dev, size_t size, offloadStream_t stream) {
  or_abort({__func__, size}, [&] { download(stream, ptr_hst, ptr_dev, size); });
}

void offloadMemcpyAsyncDtoD(void* dst, const void* src, size_t size, offloadStream_t stream) {
  or_abort({__func__, size}, [&] { copy(stream, dst, src, size); });
}

void offloadMemsetAsync(void* ptr, int val, size_t size, offloadStream_t stream) {
  or_abort({__func__, size}, [&] { fill(stream, ptr, static_cast<unsigned char>(val), size); });
}

void offloadMemcpyHtoD(void* ptr_dev, const void* ptr_hst, size_t size) {
  or_abort({__func__, size}, [&] { upload(nullptr, ptr_dev, ptr_hst, size); });
}

void offloadMemcpyDtoH(void* ptr_hst, const void* ptr_dev, size_t size) {
  or_abort({__func__, size}, [&] { download(nullptr, ptr_hst, ptr_dev, size); });
}

void offloadMemset(void* ptr, int val, size_t size) {
  or_abort({__func__, size}, [&] { fill(nullptr, ptr, static_cast<unsigned char>(val), size); });
}

void offloadDeviceSynchronize(void) {
  or_abort(__func__, [&] { library().active().synchronize(); });
}

void offloadMemcpyToSymbol(const void* symbol, const void* src, size_t count) {
  or_abort({__func__, count}, [&] { copy_to_symbol(symbol, src, count); });
}

void offloadEnsureMallocHeapSize(size_t required_size) {
  or_abort({__func__, required_size}, [&] { ensure_heap(required_size); });
}

int libxstream_init(void) {
  return status_of(__func__, [] {});
}

int libxstream_device_count(int* ndevices) { return count_devices(__func__, ndevices); }

int libxstream_device_set_active(int device_id) {
  return status_of(__func__, [&] { library().activate(device_id); });
}

int libxstream_mem_info(size_t* mem_free, size_t* mem_total) {
  return status_of(__func__, [&] { store_memory_info(mem_free, mem_total); });
}
