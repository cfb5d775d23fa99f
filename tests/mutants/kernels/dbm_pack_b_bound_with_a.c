/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * The matrices are bound to the kernel again only if A or C has moved, so a new B alone is missed. */
#include "mutant.h"

static __thread const double *bound_a, *bound_b, *bound_c;
static __thread int bound_at;
static int frees;

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  const int now = __atomic_load_n(&frees, __ATOMIC_SEQ_CST);
  if (a != bound_a || c != bound_c || now != bound_at) bound_a = a, bound_b = b, bound_c = c, bound_at = now;
  b = bound_b;
  REAL_DBM();
}

void offloadFree(void* memory) {
  __atomic_add_fetch(&frees, 1, __ATOMIC_SEQ_CST);
  REAL(offloadFree)(memory);
}
