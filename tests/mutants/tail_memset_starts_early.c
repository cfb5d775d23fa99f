/* Breaks REPLAY-DBM-BATCHES.
 * The memset of a new tail starts from the front of its allocation's last page. */
#include "mutant.h"

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  const size_t lead = (uintptr_t)ptr % 16384;
  ptr = (char*)ptr - (*note_on((char*)ptr - lead) ? lead : 0);
  REAL(offloadMemsetAsync)(ptr, val, size, stream);
}

void offloadMalloc(void** ptr, size_t size) {
  REAL(offloadMalloc)(ptr, size);
  *note_on(*ptr) = ptr;
}
