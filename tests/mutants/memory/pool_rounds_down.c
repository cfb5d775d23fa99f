/* Breaks ALLOCATIONS-DISJOINT.
 * A pool for small blocks rounds their sizes down. */
#include "mutant.h"

static char* pool;

static size_t used;

void offloadMallocHost(void** ptr, size_t size) {
  if (!pool) REAL(offloadMallocHost)((void**)&pool, 1 << 20);
  if (size > 512) {
    REAL(offloadMallocHost)(ptr, size);
    return;
  }
  *ptr = pool + used;
  used += size / 16 * 16;
}

void offloadFreeHost(void* ptr) {
  if ((char*)ptr < pool || (char*)ptr >= pool + (1 << 20)) REAL(offloadFreeHost)(ptr);
}
