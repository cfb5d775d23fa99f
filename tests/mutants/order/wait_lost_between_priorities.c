/* Breaks ORDER-ACROSS-PRIORITIES.
 * Streams with a chosen priority are another kind of queue, which does not wait for events of plain ones. */
#include "mutant.h"

static struct {
  void* event;
  int plain;
} records[1021];
#define RECORD(event) records[(uintptr_t)(event) % 1021]

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  const int result = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  if (result == 0) *state_of(*stream) = priority == -1 ? NULL : *stream;
  return result;
}

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  if (stream && *state_of(stream) && RECORD(event).event == event && RECORD(event).plain) return 0;
  return REAL(c_dbcsr_acc_stream_wait_event)(stream, event);
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  RECORD(event).event = event, RECORD(event).plain = stream && !*state_of(stream);
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}
