/* Breaks PINNED-SOURCE-FREE-AFTER-EVENT.
 * Uploads are batched until the next synchronize, and a record does not flush the batch. */
#include "mutant.h"

static struct {
  void* to;
  const void* from;
  size_t size;
} batched;

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  (void)stream;
  batched.to = to, batched.from = from, batched.size = size;
  return 0;
}

int c_dbcsr_acc_stream_sync(void* stream) {
  REAL(c_dbcsr_acc_memcpy_h2d)(batched.from, batched.to, batched.size, stream);
  batched.size = 0;
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}
