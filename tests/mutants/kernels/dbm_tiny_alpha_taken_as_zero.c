/* Breaks DBM-SCALES-BY-ALPHA.
 * A launch is skipped if alpha is below the machine epsilon, however large the products are. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (alpha > -0x1p-52 && alpha < 0x1p-52 && alpha != 0) return;
  REAL_DBM();
}
