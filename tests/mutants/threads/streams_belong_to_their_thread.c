/* Breaks THREADS-HAND-OVER-HANDLES.
 * A stream is looked up in a table of the thread that destroys it. */
#include "mutant.h"

static __thread char this_thread;

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  const int code = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  *state_of(*stream) = &this_thread;
  return code;
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  return stream && *state_of(stream) != &this_thread ? -1 : REAL(c_dbcsr_acc_stream_destroy)(stream);
}
