/* Breaks STREAM-DESTROY-COMPLETES-WORK.
 * The latest download is held back until something waits, and destroying its stream discards it. */
#include "mutant.h"

static __thread struct {
  void *to, *stream;
  const void* from;
  size_t size;
} unsent;

static void submit(void) {
  if (unsent.stream) REAL(offloadMemcpyAsyncDtoH)(unsent.to, unsent.from, unsent.size, unsent.stream);
  unsent.stream = NULL;
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  submit();
  unsent.to = to, unsent.from = from, unsent.size = size, unsent.stream = stream;
}

void offloadStreamSynchronize(void* stream) {
  submit();
  REAL(offloadStreamSynchronize)(stream);
}

void offloadEventRecord(void* event, void* stream) {
  submit();
  REAL(offloadEventRecord)(event, stream);
}

void offloadDeviceSynchronize(void) {
  submit();
  REAL(offloadDeviceSynchronize)();
}

void offloadStreamDestroy(void* stream) {
  if (unsent.stream == stream) unsent.stream = NULL;
  REAL(offloadStreamDestroy)(stream);
}
