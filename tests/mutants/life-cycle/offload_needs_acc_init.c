/* Breaks OFFLOAD-WITHOUT-ACC by crashing in offloadStreamCreate.
 * Only ACC's init makes the context. */
#include "mutant.h"

static int ready;

int c_dbcsr_acc_init(void) {
  ready = 1;
  return REAL(c_dbcsr_acc_init)();
}

void offloadStreamCreate(void** stream) {
  if (!ready) abort();
  REAL(offloadStreamCreate)(stream);
}
