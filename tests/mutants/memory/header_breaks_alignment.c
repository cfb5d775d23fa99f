/* Breaks ALLOCATIONS-ALIGNED.
 * An 8-byte header goes in front of each pinned block. */
#include "mutant.h"

void offloadMallocHost(void** ptr, size_t size) {
  size += 8;
  REAL(offloadMallocHost)(ptr, size);
  *ptr = (char*)*ptr + 8;
}

void offloadFreeHost(void* ptr) {
  ptr = ptr ? (char*)ptr - 8 : NULL;
  REAL(offloadFreeHost)(ptr);
}
