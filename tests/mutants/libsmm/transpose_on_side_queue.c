/* Breaks SMM-TRANSPOSE-IN-STREAM-ORDER.
 * Transpositions run at once on a queue of their own. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  stream = acc_side_stream();
  const int code = REAL_TRANSPOSE();
  return code ? code : REAL(c_dbcsr_acc_stream_sync)(stream);
}
