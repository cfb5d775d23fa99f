/* Breaks SMM-DECLINE-LEAVES-C.
 * One flag, set by any unsupported stack, declines all that follow. */
#include "mutant.h"

static int unsupported;

int libsmm_acc_process(PROCESS_PARAMETERS) {
  unsupported |= !one_shape;
  return unsupported ? -1 : REAL_PROCESS();
}
