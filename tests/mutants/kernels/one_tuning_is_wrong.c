/* Breaks KERNEL-COMMON-SHAPES.
 * The kernel for 5x13x13 stops one step early. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (m == 5 && n == 13 && k == 13) --k;
  return REAL_PROCESS();
}
