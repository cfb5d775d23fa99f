/* Breaks HOST-MEMORY-IN-STREAM-ORDER.
 * Small uploads copy their source aside at the call, pinned or not. */
#include "mutant.h"

static char ring[256][4096];

static unsigned next;

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  if (size <= sizeof ring[0]) from = memcpy(ring[next++ % 256], from, size);
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}
