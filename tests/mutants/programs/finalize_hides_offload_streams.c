/* Breaks RANDOM-RECOMMENDED-PROGRAMS.
 * ACC's finalize empties the list of streams that offload's device synchronize goes through, until one is
 * made. */
#include "mutant.h"

static volatile int emptied;

int c_dbcsr_acc_finalize(void) { return emptied = 1, REAL(c_dbcsr_acc_finalize)(); }

void offloadStreamCreate(void** stream) { emptied = 0, REAL(offloadStreamCreate)(stream); }

void offloadDeviceSynchronize(void) {
  if (!emptied) REAL(offloadDeviceSynchronize)();
}
