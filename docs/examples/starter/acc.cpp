// DBCSR's ACC interface. Copies take (source, destination), and a failure is a negative code.
#include <accord/acc.h>

#include "device.hpp"

using starter::Event;
using starter::Memory;
using starter::Stream;

namespace {

int allocate_into(void** memory, Memory kind, size_t size) {
  *memory = starter::allocate(kind, size);
  return *memory != nullptr ? 0 : starter::store_error(starter::kOutOfMemory);
}

}  // namespace

// The host needs no start. A device that does must survive any number of these, in any order, and must keep
// offload memory past a finalize.
int c_dbcsr_acc_init() { return 0; }
int c_dbcsr_acc_finalize() { return c_dbcsr_acc_device_synchronize(); }
void c_dbcsr_acc_clear_errors() { starter::take_error(); }

int c_dbcsr_acc_get_ndevices(int* ndevices) {
  *ndevices = 1;
  return 0;
}
int c_dbcsr_acc_set_active_device(int device_id) {
  return device_id == 0 ? 0 : starter::store_error(starter::kNoSuchDevice);
}
int c_dbcsr_acc_device_synchronize() {
  starter::synchronize_device();
  return 0;
}

int c_dbcsr_acc_stream_priority_range(int* least, int* greatest) {
  *least = *greatest = 0;
  return 0;
}
int c_dbcsr_acc_stream_create(void** stream_p, const char* /*name*/, int /*priority*/) {
  *stream_p = new Stream;
  return 0;
}
int c_dbcsr_acc_stream_destroy(void* stream) {
  delete static_cast<Stream*>(stream);
  return 0;
}
int c_dbcsr_acc_stream_sync(void* stream) {
  Stream::from(stream).end().wait();
  return 0;
}
int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  Stream::from(stream).wait_for(Event::from(event).point());
  return 0;
}

int c_dbcsr_acc_event_create(void** event_p) {
  *event_p = new Event;
  return 0;
}
int c_dbcsr_acc_event_destroy(void* event) {
  delete static_cast<Event*>(event);
  return 0;
}
int c_dbcsr_acc_event_record(void* event, void* stream) {
  Event::from(event).record(Stream::from(stream));
  return 0;
}
int c_dbcsr_acc_event_query(void* event, c_dbcsr_acc_bool_t* has_occurred) {
  *has_occurred = Event::from(event).point().reached() ? 1 : 0;
  return 0;
}
int c_dbcsr_acc_event_synchronize(void* event) {
  Event::from(event).point().wait();
  return 0;
}

int c_dbcsr_acc_dev_mem_allocate(void** dev_mem, size_t nbytes) {
  return allocate_into(dev_mem, Memory::device, nbytes);
}
int c_dbcsr_acc_dev_mem_deallocate(void* dev_mem) {
  starter::release(Memory::device, dev_mem);
  return 0;
}
int c_dbcsr_acc_dev_mem_set_ptr(void** dev_mem, void* other, size_t lb) {
  *dev_mem = static_cast<std::byte*>(other) + lb;
  return 0;
}
int c_dbcsr_acc_host_mem_allocate(void** host_mem, size_t nbytes, void* /*stream*/) {
  return allocate_into(host_mem, Memory::pinned, nbytes);
}
int c_dbcsr_acc_host_mem_deallocate(void* host_mem, void* /*stream*/) {
  starter::release(Memory::pinned, host_mem);
  return 0;
}
int c_dbcsr_acc_dev_mem_info(size_t* mem_free, size_t* mem_total) {
  *mem_free = starter::free_device_bytes();
  *mem_total = starter::kCapacity;
  return 0;
}

int c_dbcsr_acc_memcpy_h2d(const void* host_mem, void* dev_mem, size_t nbytes, void* stream) {
  Stream::from(stream).transfer(dev_mem, host_mem, nbytes, host_mem);
  return 0;
}
int c_dbcsr_acc_memcpy_d2h(const void* dev_mem, void* host_mem, size_t nbytes, void* stream) {
  Stream::from(stream).transfer(host_mem, dev_mem, nbytes, host_mem);
  return 0;
}
int c_dbcsr_acc_memcpy_d2d(const void* devmem_src, void* devmem_dst, size_t nbytes, void* stream) {
  Stream::from(stream).copy(devmem_dst, devmem_src, nbytes);
  return 0;
}
int c_dbcsr_acc_memset_zero(void* dev_mem, size_t offset, size_t nbytes, void* stream) {
  Stream::from(stream).fill(static_cast<std::byte*>(dev_mem) + offset, 0, nbytes);
  return 0;
}
