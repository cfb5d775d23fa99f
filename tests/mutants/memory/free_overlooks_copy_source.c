/* Breaks FREE-WAITS-FOR-WORK.
 * A device copy marks only its target as in use, so its freed source is handed out again at once. */
#include "pool.h"

static __thread const void* source;

void offloadFree(void* memory) {
  for (int i = 0; memory && (memory == source) && i < 64; ++i) {
    if (recent[i].memory != memory) continue;
    memory = pooled.memory;
    pooled = recent[i];
    source = NULL;
    break;
  }
  REAL(offloadFree)(memory);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  source = from;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  if (from == source) source = NULL;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}
