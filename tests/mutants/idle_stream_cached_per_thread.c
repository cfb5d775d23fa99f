/* Breaks ORDER-ACROSS-THREADS.
 * A thread that has drained a stream takes it as idle until that same thread submits more. */
#include "mutant.h"

static __thread void* drained;

void offloadStreamSynchronize(void* stream) {
  if (stream != drained) REAL(offloadStreamSynchronize)(stream);
  drained = stream;
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  drained = NULL;
  REAL_DBM();
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  drained = NULL;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  drained = NULL;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  drained = NULL;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

void offloadMemsetAsync(void* to, int value, size_t size, void* stream) {
  drained = NULL;
  REAL(offloadMemsetAsync)(to, value, size, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  drained = NULL;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamDestroy(void* stream) {
  drained = NULL;
  REAL(offloadStreamDestroy)(stream);
}
