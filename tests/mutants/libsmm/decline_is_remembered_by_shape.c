/* Breaks SMM-ACCEPTS-DOUBLE.
 * A shape that was declined in another type is taken to have no kernel. */
#include "mutant.h"

static char declined[33][33][33];

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (m > 32 || n > 32 || k > 32) return REAL_PROCESS();
  if (type != dbcsr_type_real_8) declined[m][n][k] = 1;
  return declined[m][n][k] ? -1 : REAL_PROCESS();
}
