/* Breaks KERNEL-MANY-SHAPES.
 * Kernels are cached by the digits of m, n and k in a row, so 1x13x5 and 11x3x5 get whichever came first. */
#include "mutant.h"

static int joined(int left, int right) { return left * (right < 10 ? 10 : 100) + right; }

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (one_shape && m < 100 && n < 100 && k < 100) {
    void** first_k = state_of((void*)(uintptr_t)joined(joined(m, n), k));
    if (!*first_k) *first_k = (void*)(uintptr_t)k;
    if ((int)(uintptr_t)*first_k < k) k = (int)(uintptr_t)*first_k;
  }
  return REAL_PROCESS();
}
