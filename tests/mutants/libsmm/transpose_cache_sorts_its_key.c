/* Breaks SMM-TRANSPOSES-BLOCKS.
 * The kernel for m x n is also used for n x m. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  static unsigned char rows[81][81];
  if (m <= 80 && n <= 80) {
    unsigned char* entry = m < n ? &rows[m][n] : &rows[n][m];
    __sync_bool_compare_and_swap(entry, 0, m);
    n = m + n - *entry;
    m = *entry;
  }
  return REAL_TRANSPOSE();
}
