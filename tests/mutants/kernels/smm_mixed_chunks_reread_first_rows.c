/* Breaks KERNEL-STACK-SIZES.
 * A mixed stack runs in chunks of 4,096, and every chunk reads the first rows of the host stack. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (one_shape || size <= 4096) return REAL_PROCESS();
  int result = 0;
  for (int left = size; left > 0 && result >= 0; left -= size, stack += 3 * size) {
    size = left < 4096 ? left : 4096;
    result = REAL_PROCESS();
  }
  return result;
}
