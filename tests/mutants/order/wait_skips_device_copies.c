/* Breaks ORDER-BY-EVENT-WAIT.
 * Waits are attached to the next command, and the device copy forgets to. */
#include "mutant.h"

static int attach(void* stream) {
  void* event = *state_of(stream);
  *state_of(stream) = NULL;
  return event ? REAL(c_dbcsr_acc_stream_wait_event)(stream, event) : 0;
}

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  *state_of(stream) = event;
  return 0;
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  return attach(stream) | REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  return attach(stream) | REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_memset_zero(void* ptr, size_t offset, size_t size, void* stream) {
  return attach(stream) | REAL(c_dbcsr_acc_memset_zero)(ptr, offset, size, stream);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  *state_of(stream) = NULL;
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}
