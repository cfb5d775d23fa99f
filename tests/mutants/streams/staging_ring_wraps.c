/* Breaks STREAM-QUEUE-UNLIMITED on the mock's h100.
 * Small uploads are staged in a ring of 256 pinned slots, which are reused without a wait. */
#include "mutant.h"

static char* ring;

static unsigned next;

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  if (!ring) REAL(offloadMallocHost)((void**)&ring, 256 * 64);
  if (size > 0 && size <= 64) from = memcpy(ring + next++ % 256 * 64, from, size);
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}
