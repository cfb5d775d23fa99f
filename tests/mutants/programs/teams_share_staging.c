/* Breaks RANDOM-RECOMMENDED-PROGRAMS.
 * Inside a parallel region, staging buffers are chosen by thread number, as if there could be only one team.
 */
#include "mutant.h"

static char staging[64][4096];

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  if (size == 0 || size > sizeof staging[0] || !omp_in_parallel()) {
    REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
    return;
  }
  REAL(offloadStreamSynchronize)(stream);
  from = memcpy(staging[omp_get_thread_num()], from, size);
  usleep(20);
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
  REAL(offloadStreamSynchronize)(stream);
}
