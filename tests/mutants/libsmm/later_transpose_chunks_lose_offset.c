/* Breaks SMM-TRANSPOSES-BLOCKS.
 * A list is transposed in pieces of 1024, and only the first piece adds the caller's offset. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  int status = 0;
  for (int done = 0; done < size && !status; done += 1024) {
    const int count = size - done < 1024 ? size - done : 1024;
    status = REAL(libsmm_acc_transpose)(list, done ? done : offset, count, data, type, m, n, limit, stream);
  }
  return status;
}
