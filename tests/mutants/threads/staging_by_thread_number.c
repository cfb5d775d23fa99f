/* Breaks THREADS-OUTSIDE-OPENMP.
 * Staging buffers are chosen by OpenMP thread number, which is 0 on every plain thread. */
#include "mutant.h"

static char staging[64][4096];

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  if (size > sizeof staging[0]) {
    REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
    return;
  }
  from = memcpy(staging[omp_get_thread_num()], from, size);
  usleep(20);
  REAL(offloadStreamSynchronize)(stream);
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
  REAL(offloadStreamSynchronize)(stream);
}
