/* Breaks KERNEL-BOUNDARY-SHAPES.
 * A shape whose three blocks exceed 128 KiB of local memory fails with 1, which means done. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (one_shape && type == dbcsr_type_real_8 && m <= limit && n <= limit && k <= limit &&
      (m * n + m * k + k * n) * sizeof(double) > 128 << 10)
    return 1;
  return REAL_PROCESS();
}
