/* Breaks RANDOM-RECOMMENDED-PROGRAMS.
 * A stream-less memset waits for no stream but its own. */
#include "mutant.h"

void offloadMemset(void* pointer, int value, size_t size) {
  REAL(offloadMemsetAsync)(pointer, value, size, offload_side_stream());
  REAL(offloadStreamSynchronize)(offload_side_stream());
}
