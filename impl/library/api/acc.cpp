// DBCSR's ACC interface.
#include <cstdint>

#include "api/boundary.hpp"
#include "api/outputs.hpp"
#include "runtime/transfer.hpp"

using namespace accord::impl;

namespace {

/// Device addresses point to no host object, and DBCSR offsets null too, so this is integer arithmetic.
void* offset_address(void* address, size_t bytes) {
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) + bytes);
}

}  // namespace

void c_dbcsr_acc_clear_errors(void) { stored_error().clear(); }

int c_dbcsr_acc_init(void) {
  return status_of(__func__, [] {});
}

int c_dbcsr_acc_finalize(void) {
  if (started_library == nullptr) return 0;
  return status_of(__func__, [] { library().finalize(); });
}

int c_dbcsr_acc_get_ndevices(int* ndevices) { return count_devices(__func__, ndevices); }

int c_dbcsr_acc_set_active_device(int device_id) {
  return status_of(__func__, [&] { library().activate(device_id); });
}

int c_dbcsr_acc_device_synchronize(void) {
  return status_of(__func__, [&] { library().active().synchronize(); });
}

int c_dbcsr_acc_stream_priority_range(int* least, int* greatest) {
  return status_of(__func__, [&] {
    const bool offered =
        !library().devices().empty() && library().active().info().create_queue_with_priority != nullptr;
    if (least != nullptr) *least = offered ? kLeastPriority : 0;
    if (greatest != nullptr) *greatest = offered ? kGreatestPriority : 0;
  });
}

int c_dbcsr_acc_stream_create(void** stream_p, const char* name, int priority) {
  return status_of_new(__func__, stream_p, [&] { return library().create_stream(name, priority); });
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  return status_of(__func__, [&] { library().destroy_stream(stream); });
}

int c_dbcsr_acc_stream_sync(void* stream) {
  return status_of(__func__, [&] { library().synchronize(stream); });
}

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  return status_of(__func__, [&] { library().wait_for_event(stream, event); });
}

int c_dbcsr_acc_event_create(void** event_p) {
  return status_of_new(__func__, event_p, [] { return library().create_event(); });
}

int c_dbcsr_acc_event_destroy(void* event) {
  return status_of(__func__, [&] { library().destroy_event(event); });
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  return status_of(__func__, [&] { library().record_event(event, stream); });
}

int c_dbcsr_acc_event_query(void* event, c_dbcsr_acc_bool_t* has_occurred) {
  return status_of_result(__func__, has_occurred, "has_occurred",
                          [&] { return library().latest_record(event).reached() ? 1 : 0; });
}

int c_dbcsr_acc_event_synchronize(void* event) {
  return status_of(__func__, [&] { library().latest_record(event).wait(); });
}

int c_dbcsr_acc_dev_mem_allocate(void** dev_mem, size_t nbytes) {
  return status_of_new({__func__, nbytes}, dev_mem,
                       [&] { return library().allocate(Place::device, nbytes); });
}

int c_dbcsr_acc_dev_mem_deallocate(void* dev_mem) {
  return status_of(__func__, [&] { library().memory().free(Place::device, dev_mem); });
}

int c_dbcsr_acc_dev_mem_set_ptr(void** dev_mem, void* other, size_t lb) {
  return translate_errors(__func__, [&] { output(dev_mem, "dev_mem") = offset_address(other, lb); });
}

int c_dbcsr_acc_host_mem_allocate(void** host_mem, size_t nbytes, void* /*stream*/) {
  return status_of_new({__func__, nbytes}, host_mem,
                       [&] { return library().allocate(Place::pinned, nbytes); });
}

int c_dbcsr_acc_host_mem_deallocate(void* host_mem, void* /*stream*/) {
  return status_of(__func__, [&] { library().memory().free(Place::pinned, host_mem); });
}

int c_dbcsr_acc_memcpy_h2d(const void* host_mem, void* dev_mem, size_t nbytes, void* stream) {
  return status_of({__func__, nbytes}, [&] { upload(stream, dev_mem, host_mem, nbytes); });
}

int c_dbcsr_acc_memcpy_d2h(const void* dev_mem, void* host_mem, size_t nbytes, void* stream) {
  return status_of({__func__, nbytes}, [&] { download(stream, host_mem, dev_mem, nbytes); });
}

int c_dbcsr_acc_memcpy_d2d(const void* devmem_src, void* devmem_dst, size_t nbytes, void* stream) {
  return status_of({__func__, nbytes}, [&] { copy(stream, devmem_dst, devmem_src, nbytes); });
}

int c_dbcsr_acc_memset_zero(void* dev_mem, size_t offset, size_t nbytes, void* stream) {
  return status_of({__func__, nbytes}, [&] {
    // Checked from dev_mem, so that a large offset cannot reach into the next allocation.
    if (nbytes > 0) library().memory().locate(dev_mem, offset, "destination");
    fill(stream, offset_address(dev_mem, offset), 0, nbytes);
  });
}

int c_dbcsr_acc_dev_mem_info(size_t* mem_free, size_t* mem_total) {
  return status_of(__func__, [&] { store_memory_info(mem_free, mem_total); });
}
