/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * Arguments are set again only if the shape, the stream or an input changes, so a new C is missed. */
#include "mutant.h"

static __thread struct {
  const void *a, *b, *stream;
  void* c;
  int m, n, k, frees;
} bound;
static int frees;

int libsmm_acc_process(PROCESS_PARAMETERS) {
  const int now = __atomic_load_n(&frees, __ATOMIC_SEQ_CST);
  if (a == bound.a && b == bound.b && c_stream == bound.stream && m == bound.m && n == bound.n &&
      k == bound.k && now == bound.frees)
    c = bound.c;
  bound.a = a, bound.b = b, bound.c = c, bound.stream = c_stream;
  bound.m = m, bound.n = n, bound.k = k, bound.frees = now;
  return REAL_PROCESS();
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  __atomic_add_fetch(&frees, 1, __ATOMIC_SEQ_CST);
  return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
}
