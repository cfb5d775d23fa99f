/* Breaks ASYNC-CALLS-DO-NOT-BLOCK.
 * A memset waits, so that its pattern may live on the stack. */
#include "mutant.h"

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  REAL(offloadMemsetAsync)(ptr, val, size, stream);
  REAL(offloadStreamSynchronize)(stream);
}
