/* Breaks KERNEL-IN-STREAM-ORDER.
 * Kernels run at once on a compute queue of their own. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  stream = offload_side_stream();
  REAL_DBM();
  REAL(offloadStreamSynchronize)(stream);
}
