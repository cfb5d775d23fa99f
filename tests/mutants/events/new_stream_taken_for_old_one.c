/* Breaks EVENT-OUTLIVES-ITS-STREAM.
 * A new stream gets the number of the last destroyed one, and skips waits for that one's events. */
#include "mutant.h"

static __thread struct { void *event, *stream; } records[64];
static __thread void* freed;
#define RECORD(event) records[(uintptr_t)(event) % 61]

void offloadStreamCreate(void** stream) {
  REAL(offloadStreamCreate)(stream);
  for (int i = 0; freed && i < 64; ++i)
    if (records[i].stream == freed) records[i].stream = *stream;
  freed = NULL;
}

void offloadStreamWaitEvent(void* stream, void* event) {
  if (RECORD(event).event == event && RECORD(event).stream == stream) return;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadEventRecord(void* event, void* stream) {
  RECORD(event).event = event, RECORD(event).stream = stream;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamDestroy(void* stream) {
  freed = stream;
  REAL(offloadStreamDestroy)(stream);
}
