/* Breaks STREAM-SYNC-COVERS-WAITS.
 * A stream counts as idle until it gets a copy or a memset. */
#include "mutant.h"

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  *note_on(stream) = stream;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  *note_on(stream) = stream;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  *note_on(stream) = stream;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  *note_on(stream) = stream;
  REAL(offloadMemsetAsync)(ptr, val, size, stream);
}

void offloadStreamSynchronize(void* stream) {
  if (*note_on(stream)) REAL(offloadStreamSynchronize)(stream);
  *note_on(stream) = NULL;
}
