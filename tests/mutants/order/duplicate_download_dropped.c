/* Breaks DOWNLOADS-SHARE-A-TARGET.
 * A download is dropped if one to the same target is queued. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  if (*state_of(stream) == to) return 0;
  *state_of(stream) = to;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  *state_of(stream) = NULL;
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}
