/* Breaks KERNEL-DOES-NOT-BLOCK.
 * Each launch is waited for. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  REAL_DBM();
  REAL(offloadStreamSynchronize)(stream);
}
