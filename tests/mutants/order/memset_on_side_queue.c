/* Breaks ORDER-WITHIN-STREAM.
 * Memsets run at once on a queue of their own. */
#include "mutant.h"

int c_dbcsr_acc_memset_zero(void* ptr, size_t offset, size_t size, void* stream) {
  stream = acc_side_stream();
  const int code = REAL(c_dbcsr_acc_memset_zero)(ptr, offset, size, stream);
  return code ? code : REAL(c_dbcsr_acc_stream_sync)(stream);
}
