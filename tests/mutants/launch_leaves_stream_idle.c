/* Breaks KERNEL-COVERED-BY-WAITS.
 * A launch does not mark an idle stream as busy, so the next synchronize returns at once. */
#include "mutant.h"

void offloadStreamSynchronize(void* stream) {
  if (*note_on(stream) == stream) return;
  REAL(offloadStreamSynchronize)(stream);
  *note_on(stream) = note_on(stream);
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (*note_on(stream)) *note_on(stream) = stream;
  REAL_DBM();
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

void offloadMemsetAsync(void* to, int value, size_t size, void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadMemsetAsync)(to, value, size, stream);
}

void offloadStreamWaitEvent(void* stream, void* event) {
  *note_on(stream) = NULL;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamDestroy(void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadStreamDestroy)(stream);
}
