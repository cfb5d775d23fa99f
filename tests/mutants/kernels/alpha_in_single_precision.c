/* Breaks KERNEL-ROUNDING.
 * Alpha is passed to the kernel as a float. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  alpha = (float)alpha;
  REAL_DBM();
}
