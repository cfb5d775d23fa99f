/* Breaks DBM-SCALES-BY-ALPHA.
 * The sign of alpha is lost. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  alpha = alpha < 0 ? -alpha : alpha;
  REAL_DBM();
}
