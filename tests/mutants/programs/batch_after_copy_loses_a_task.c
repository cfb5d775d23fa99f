/* Breaks RANDOM-KERNEL-PROGRAMS.
 * The first batch after a device copy of odd length loses its last task. */
#include "mutant.h"

static __thread int after_odd_copy;

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  if (size % 2) after_odd_copy = 1;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  size -= after_odd_copy;
  after_odd_copy = 0;
  REAL_DBM();
}
