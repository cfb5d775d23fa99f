/* Breaks REPLAY-DBM-BATCHES.
 * A memset into the newest allocation takes a short cut that forgets the offset. */
#include "mutant.h"

static __thread char *newest, *newest_end;

void offloadMalloc(void** ptr, size_t size) {
  REAL(offloadMalloc)(ptr, size);
  newest = *ptr, newest_end = newest + size;
}

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  if ((char*)ptr > newest && (char*)ptr < newest_end) ptr = newest;
  REAL(offloadMemsetAsync)(ptr, val, size, stream);
}
