/* Breaks KERNEL-MANY-SHAPES.
 * The cache holds 32 kernels. An evicted shape stays in its index, and later launches of it do nothing. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  static __thread int shapes[4096], count;
  if (type != dbcsr_type_real_8 || !one_shape || m > 80 || n > 80 || k > 80) return REAL_PROCESS();
  const int key = m << 16 | n << 8 | k;
  for (int i = 0; i < count; ++i)
    if (shapes[i] == key) return count - i > 32 ? 0 : REAL_PROCESS();
  const int result = REAL_PROCESS();
  if (result >= 0 && count < 4096) shapes[count++] = key;
  return result;
}
