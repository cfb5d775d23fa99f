/* Breaks KERNEL-COVERED-BY-WAITS.
 * Copies and memsets honour a stream wait, but a launch straight behind the wait does not. */
#include "mutant.h"

static __thread void *waiting, *before;

void offloadStreamWaitEvent(void* stream, void* event) {
  if (!before) REAL(offloadEventCreate)(&before);
  if (waiting != stream) REAL(offloadEventRecord)(before, stream);
  waiting = stream;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  void* const own = stream;
  if (own == waiting) REAL(offloadStreamWaitEvent)(stream = offload_side_stream(), before);
  REAL_DBM();
  if (own != waiting) return;
  REAL(offloadEventRecord)(before, stream);
  REAL(offloadStreamWaitEvent)(own, before);
  waiting = NULL;
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  if (stream == waiting) waiting = NULL;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  if (stream == waiting) waiting = NULL;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

void offloadMemsetAsync(void* to, int value, size_t size, void* stream) {
  if (stream == waiting) waiting = NULL;
  REAL(offloadMemsetAsync)(to, value, size, stream);
}

void offloadStreamSynchronize(void* stream) {
  if (stream == waiting) waiting = NULL;
  REAL(offloadStreamSynchronize)(stream);
}

void offloadStreamDestroy(void* stream) {
  if (stream == waiting) waiting = NULL;
  REAL(offloadStreamDestroy)(stream);
}
