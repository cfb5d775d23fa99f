/* Breaks COMMANDS-STAY-SEPARATE.
 * A memset that starts where the previous one ended is merged with it, whatever its value. */
#include "mutant.h"

static __thread struct {
  char* end;
  void* stream;
  int value;
} last;

void offloadMemsetAsync(void* to, int value, size_t size, void* stream) {
  if (to && to == last.end && stream == last.stream) value = last.value;
  last.end = size ? (char*)to + size : NULL, last.stream = stream, last.value = value;
  REAL(offloadMemsetAsync)(to, value, size, stream);
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  last.end = NULL;
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  last.end = NULL;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  last.end = NULL;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}

void offloadEventRecord(void* event, void* stream) {
  last.end = NULL;
  REAL(offloadEventRecord)(event, stream);
}

void offloadStreamSynchronize(void* stream) {
  last.end = NULL;
  REAL(offloadStreamSynchronize)(stream);
}

void offloadDeviceSynchronize(void) {
  last.end = NULL;
  REAL(offloadDeviceSynchronize)();
}
