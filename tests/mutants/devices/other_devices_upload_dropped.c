/* Breaks OTHER-DEVICE-WORKS-OR-FAILS on the mock's two-gpus.
 * An upload on a stream of another device is skipped, and reported as queued. */
#include "mutant.h"

static char devices[64];
static __thread int active;

int c_dbcsr_acc_set_active_device(int device) {
  active = device;
  return REAL(c_dbcsr_acc_set_active_device)(device);
}

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  const int result = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  *state_of(*stream) = &devices[active];
  return result;
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  return *state_of(stream) == &devices[active] ? REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream) : 0;
}
