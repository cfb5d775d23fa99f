/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * A stream-less memset is put off until the next copy or synchronize, and a launch does not count as one. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  void* to;
  int value;
  size_t size;
} queued;

static void replace(void* to, int value, size_t size) {
  pthread_mutex_lock(&mutex);
  if (queued.size) REAL(offloadMemset)(queued.to, queued.value, queued.size);
  queued.to = to, queued.value = value, queued.size = size;
  pthread_mutex_unlock(&mutex);
}

void offloadMemset(void* to, int value, size_t size) { replace(to, value, size); }

#define AFTER_FLUSH(name, parameters, ...) \
  void name parameters {                   \
    replace(NULL, 0, 0);                   \
    REAL(name)(__VA_ARGS__);               \
  }
AFTER_FLUSH(offloadMemcpyHtoD, (void* t, const void* f, size_t n), t, f, n)
AFTER_FLUSH(offloadMemcpyDtoH, (void* t, const void* f, size_t n), t, f, n)
AFTER_FLUSH(offloadMemcpyAsyncHtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemcpyAsyncDtoH, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemcpyAsyncDtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemsetAsync, (void* t, int v, size_t n, void* s), t, v, n, s)
AFTER_FLUSH(offloadStreamSynchronize, (void* s), s)
AFTER_FLUSH(offloadDeviceSynchronize, (void), )
AFTER_FLUSH(offloadFree, (void* p), p)
