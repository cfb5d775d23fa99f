/* Breaks THREADS-ALLOCATE-DURING-WORK.
 * A new block is committed by clearing its start, and all threads pass their block through one variable. */
#include "mutant.h"

void offloadMalloc(void** memory, size_t size) {
  static void* volatile to_commit;
  REAL(offloadMalloc)(memory, size);
  if (size < 8) return;
  to_commit = *memory;
  usleep(200);
  void* const stream = offload_side_stream();
  REAL(offloadMemsetAsync)(to_commit, 0, 8, stream);
  REAL(offloadStreamSynchronize)(stream);
}
