/* Breaks EVENT-WAITS-ACCUMULATE.
 * Waits are collected for the next command in a list of 32, and further ones are dropped. */
#include "mutant.h"

void offloadStreamWaitEvent(void* stream, void* event) {
  if (__atomic_add_fetch((uintptr_t*)state_of(stream), 1, __ATOMIC_SEQ_CST) > 32) return;
  REAL(offloadStreamWaitEvent)(stream, event);
}

BEFORE_EACH_OFFLOAD_COMMAND(*state_of(stream) = NULL)

void offloadEventRecord(void* event, void* stream) {
  *state_of(stream) = NULL;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamSynchronize(void* stream) {
  *state_of(stream) = NULL;
  REAL(offloadStreamSynchronize)(stream);
}

void offloadStreamDestroy(void* stream) {
  *state_of(stream) = NULL;
  REAL(offloadStreamDestroy)(stream);
}
