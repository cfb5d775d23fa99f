/* Breaks KERNEL-MANY-SHAPES.
 * The kernel cache keeps six bits of k, so a k above 64 finds the kernel of k - 64. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  static unsigned char built[81][81][64];
  if (one_shape && type == dbcsr_type_real_8 && m <= 80 && n <= 80 && k <= 80) {
    unsigned char* entry = &built[m][n][k % 64];
    __sync_bool_compare_and_swap(entry, 0, k);
    if (*entry < k) k = *entry;
  }
  return REAL_PROCESS();
}
