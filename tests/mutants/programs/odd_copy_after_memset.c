/* Breaks RANDOM-PROGRAMS.
 * A device copy of odd length straight after a memset loses its last byte. */
#include "mutant.h"

static __thread int after_memset;

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  after_memset = 1;
  REAL(offloadMemsetAsync)(ptr, val, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  if (after_memset) size -= size % 2;
  after_memset = 0;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}
