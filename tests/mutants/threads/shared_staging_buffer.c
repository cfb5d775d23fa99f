/* Breaks THREADS-WORK-SIDE-BY-SIDE.
 * All threads upload through one staging buffer, with no lock. */
#include "mutant.h"

static char staging[4096];

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  if (size > sizeof staging) {
    REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
    return;
  }
  memcpy(staging, from, size);
  usleep(20);
  REAL(offloadStreamSynchronize)(stream);
  from = staging;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
  REAL(offloadStreamSynchronize)(stream);
}
