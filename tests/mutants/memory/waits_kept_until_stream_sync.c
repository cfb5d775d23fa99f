/* Breaks NO-GROWTH.
 * Each stream wait keeps a record of itself until that stream is synchronized or destroyed. */
#include "mutant.h"

static void forget_waits(void* stream) {
  for (void** wait = __atomic_exchange_n(state_of(stream), NULL, __ATOMIC_SEQ_CST); wait;) {
    void** earlier = *wait;
    free(wait);
    wait = earlier;
  }
}

void offloadStreamWaitEvent(void* stream, void* event) {
  void** wait = malloc(256);
  *wait = __atomic_exchange_n(state_of(stream), wait, __ATOMIC_SEQ_CST);
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamSynchronize(void* stream) {
  forget_waits(stream);
  REAL(offloadStreamSynchronize)(stream);
}

void offloadStreamDestroy(void* stream) {
  forget_waits(stream);
  REAL(offloadStreamDestroy)(stream);
}
