/* Breaks DOWNLOADS-SHARE-A-TARGET.
 * A download is dropped if one to the same target is queued. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  if (*note_on(stream) == to) return 0;
  *note_on(stream) = to;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  *note_on(stream) = NULL;
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}
