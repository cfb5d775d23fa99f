/* Breaks ASYNC-CALLS-DO-NOT-BLOCK.
 * The bytes of a memset that do not fill a word are written by a blocking command. */
#include "mutant.h"

void offloadMemsetAsync(void* to, int value, size_t size, void* stream) {
  REAL(offloadMemsetAsync)(to, value, size, stream);
  if (size && ((uintptr_t)to | size) % 4) REAL(offloadStreamSynchronize)(stream);
}
