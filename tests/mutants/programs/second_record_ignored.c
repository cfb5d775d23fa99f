/* Breaks REPLAY-DBCSR-STACKS.
 * Recording skips events on a stream that has just waited, taking it for unchanged. */
#include "mutant.h"

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  *state_of(stream) = stream;
  return REAL(c_dbcsr_acc_stream_wait_event)(stream, event);
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  *state_of(stream) = NULL;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  return *state_of(stream) ? 0 : REAL(c_dbcsr_acc_event_record)(event, stream);
}
