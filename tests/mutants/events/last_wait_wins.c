/* Breaks EVENT-WAITS-ACCUMULATE.
 * A stream has room for one pending wait. */
#include "mutant.h"

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  *state_of(stream) = event;
  return 0;
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  if (*state_of(stream)) REAL(c_dbcsr_acc_stream_wait_event)(stream, *state_of(stream));
  *state_of(stream) = NULL;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}
