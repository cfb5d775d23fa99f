/* Breaks SMM-TRANSPOSES-BLOCKS.
 * Transposition kernels are cached by m times n, so 13 x 5 gets the kernel of an earlier 5 x 13. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  static __thread int rows[80 * 80 + 1];
  if (type == dbcsr_type_real_8 && m > 1 && n > 1 && m <= 80 && n <= 80) {
    const int area = m * n;
    if (!rows[area]) rows[area] = m;
    m = rows[area], n = area / m;
  }
  return REAL_TRANSPOSE();
}
