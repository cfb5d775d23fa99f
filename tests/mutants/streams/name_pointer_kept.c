/* Breaks STREAM-NAME-NOT-KEPT by crashing in c_dbcsr_acc_stream_sync.
 * The stream keeps the caller's pointer, and traces with it. */
#include "mutant.h"

static char trace[64];

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  const int code = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  *state_of(*stream) = (void*)name;
  return code;
}

int c_dbcsr_acc_stream_sync(void* stream) {
  const char* name = *state_of(stream);
  if (name) snprintf(trace, sizeof trace, "%s", name);
  return strlen(trace) < sizeof trace ? REAL(c_dbcsr_acc_stream_sync)(stream) : -1;
}
