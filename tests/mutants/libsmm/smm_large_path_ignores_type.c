/* Breaks SMM-EVERY-TYPE.
 * The path for blocks above the limit comes before the type test, and runs double complex as double. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (type == dbcsr_type_complex_8 && (m > limit || n > limit || k > limit)) type = dbcsr_type_real_8;
  return REAL_PROCESS();
}
