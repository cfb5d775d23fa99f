/* Breaks SYNC-UPLOAD-SOURCE-REUSABLE.
 * A stream-less upload from pinned memory is only queued, with every later command behind it. */
#include "mutant.h"

static __thread struct {
  void* to;
  const void* from;
  size_t size;
} queued;

static void flush(void) {
  if (queued.size) REAL(offloadMemcpyHtoD)(queued.to, queued.from, queued.size);
  queued.size = 0;
}

void offloadMallocHost(void** p, size_t size) {
  REAL(offloadMallocHost)(p, size);
  if (*p) *state_of(*p) = *p;
}

void offloadMemcpyHtoD(void* to, const void* from, size_t size) {
  flush();
  queued.to = to, queued.from = from, queued.size = size;
  if (!size || !*state_of(from)) flush();
}

#define AFTER_FLUSH(name, parameters, ...) \
  void name parameters {                   \
    flush();                               \
    REAL(name)(__VA_ARGS__);               \
  }
AFTER_FLUSH(offloadMemcpyDtoH, (void* t, const void* f, size_t n), t, f, n)
AFTER_FLUSH(offloadMemset, (void* t, int v, size_t n), t, v, n)
AFTER_FLUSH(offloadMemcpyAsyncHtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemcpyAsyncDtoH, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemcpyAsyncDtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemsetAsync, (void* t, int v, size_t n, void* s), t, v, n, s)
AFTER_FLUSH(offloadDeviceSynchronize, (void), )
AFTER_FLUSH(offloadFree, (void* p), p)
void offloadFreeHost(void* p) {
  flush();
  if (p) *state_of(p) = NULL;
  REAL(offloadFreeHost)(p);
}
void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  flush();
  REAL_DBM();
}
