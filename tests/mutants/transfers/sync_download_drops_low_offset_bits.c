/* Breaks SYNC-COPIES-EXACT-BYTES.
 * A stream-less download addresses the device in words, and starts early if its source is not on one. */
#include "mutant.h"

void offloadMemcpyDtoH(void* to, const void* from, size_t size) {
  REAL(offloadMemcpyDtoH)(to, (const void*)((uintptr_t)from & ~(uintptr_t)3), size);
}
