/* Breaks KERNEL-STACK-SIZES.
 * The operations of a stack are counted in an int, and a stack whose count is not positive is skipped. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (type == dbcsr_type_real_8 && one_shape && (int32_t)(2U * m * n * k * size) <= 0) return 0;
  return REAL_PROCESS();
}
