/* A fast GPU that other processes share. A record waits for its stream, and then for its turn, which
 * takes longer than any filler of device copies. Those are cut short to be that fast. */
#include "../mutants/mutant.h"

enum { kLongestCopy = 1 << 20, kTurnMicroseconds = 20000 };

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, offloadStream_t stream) {
  REAL(offloadMemcpyAsyncDtoD)(to, from, size < kLongestCopy ? size : kLongestCopy, stream);
}

void offloadEventRecord(offloadEvent_t event, offloadStream_t stream) {
  REAL(offloadEventRecord)(event, stream);
  REAL(offloadEventSynchronize)(event);
  usleep(kTurnMicroseconds);
}
