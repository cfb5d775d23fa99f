/* Breaks ASYNC-CALLS-DO-NOT-BLOCK.
 * Every 64th record of a thread waits for its stream, to bound the records in flight. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  static __thread unsigned records;
  if (++records % 64 == 0) REAL(offloadStreamSynchronize)(stream);
  REAL(offloadEventRecord)(event, stream);
}
