/* Breaks EVENT-RECORD-REPLACES.
 * A wait on an event's own stream is dropped, but that stream is noted only at the first record. */
#include "mutant.h"

static __thread struct { void *event, *stream; } homes[1021];
#define HOME(event) homes[(uintptr_t)(event) % 1021]

int c_dbcsr_acc_stream_wait_event(void* stream, void* event) {
  if (HOME(event).event == event && HOME(event).stream == stream) return 0;
  return REAL(c_dbcsr_acc_stream_wait_event)(stream, event);
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  if (HOME(event).event != event) HOME(event).event = event, HOME(event).stream = stream;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_destroy(void* event) {
  HOME(event).event = NULL;
  return REAL(c_dbcsr_acc_event_destroy)(event);
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  memset(homes, 0, sizeof homes);
  return REAL(c_dbcsr_acc_stream_destroy)(stream);
}
