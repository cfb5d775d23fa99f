/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * Each stream has its own alpha argument, but one value per thread decides whether to set it again. */
#include "mutant.h"

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  static __thread double last;
  double** bound = (double**)state_of(stream);
  if (!*bound) {
    *bound = malloc(sizeof(double));
    **bound = alpha;
  }
  if (alpha != last) **bound = last = alpha;
  alpha = **bound;
  REAL_DBM();
}

void offloadStreamDestroy(void* stream) {
  free(*state_of(stream));
  *state_of(stream) = NULL;
  REAL(offloadStreamDestroy)(stream);
}
