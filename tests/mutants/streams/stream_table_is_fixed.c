/* Breaks STREAMS-UNLIMITED by crashing in offloadStreamCreate.
 * The stream table has 1,024 slots. */
#include "mutant.h"

static int live;

void offloadStreamCreate(void** stream) {
  if (__atomic_add_fetch(&live, 1, __ATOMIC_SEQ_CST) > 1024) abort();
  REAL(offloadStreamCreate)(stream);
}

void offloadStreamDestroy(void* stream) {
  __atomic_sub_fetch(&live, 1, __ATOMIC_SEQ_CST);
  REAL(offloadStreamDestroy)(stream);
}
