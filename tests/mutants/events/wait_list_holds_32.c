/* Breaks EVENT-WAITS-ACCUMULATE.
 * Waits are collected for the next command in a list of 32, and further ones are dropped. */
#include "mutant.h"

void offloadStreamWaitEvent(void* stream, void* event) {
  if (__atomic_add_fetch((uintptr_t*)note_on(stream), 1, __ATOMIC_SEQ_CST) > 32) return;
  REAL(offloadStreamWaitEvent)(stream, event);
}

BEFORE_EACH_OFFLOAD_COMMAND(*note_on(stream) = NULL)

void offloadEventRecord(void* event, void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamSynchronize(void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadStreamSynchronize)(stream);
}

void offloadStreamDestroy(void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadStreamDestroy)(stream);
}
