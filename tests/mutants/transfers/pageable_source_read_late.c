/* Breaks PAGEABLE-SOURCE-REUSABLE.
 * An upload is only noted, and made at the next synchronize. */
#include "mutant.h"

static struct {
  void* to;
  const void* from;
  size_t size;
} noted;

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  (void)stream;
  noted.to = to, noted.from = from, noted.size = size;
}

void offloadStreamSynchronize(void* stream) {
  REAL(offloadMemcpyAsyncHtoD)(noted.to, noted.from, noted.size, stream);
  noted.size = 0;
  REAL(offloadStreamSynchronize)(stream);
}
