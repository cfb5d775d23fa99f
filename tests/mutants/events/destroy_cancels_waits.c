/* Breaks EVENT-DESTROY-KEEPS-WAITS.
 * A wait is attached to the next command, unless its event is gone by then. */
#include "mutant.h"

static void *waiting, *awaited;

void offloadStreamWaitEvent(void* stream, void* event) {
  waiting = stream;
  awaited = event;
}

void offloadEventDestroy(void* event) {
  if (event == awaited) waiting = NULL;
  REAL(offloadEventDestroy)(event);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  if (stream == waiting) REAL(offloadStreamWaitEvent)(stream, awaited);
  waiting = NULL;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}
