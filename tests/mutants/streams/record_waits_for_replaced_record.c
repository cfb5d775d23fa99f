/* Breaks ASYNC-CALLS-DO-NOT-BLOCK.
 * Recording an event again first waits on the host for the record that it replaces. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  REAL(offloadEventSynchronize)(event);
  REAL(offloadEventRecord)(event, stream);
}
