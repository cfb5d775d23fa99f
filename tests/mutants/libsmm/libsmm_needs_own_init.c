/* Breaks SMM-INIT-OPTIONAL.
 * ACC's init does not cover LIBSMM. */
#include "mutant.h"

static int ready;

int libsmm_acc_init(void) {
  ready = 1;
  return REAL(libsmm_acc_init)();
}

int libsmm_acc_process(PROCESS_PARAMETERS) { return ready ? REAL_PROCESS() : -1; }
