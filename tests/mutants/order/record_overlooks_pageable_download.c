/* Breaks ORDER-BY-EVENT-SYNC.
 * A download to ordinary memory is staged, and an event recorded behind it does not cover the last step. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  const char* start;
  size_t size;
} pinned[1 << 16];
static int count;
static __thread struct {
  char *to, *staged;
  size_t size;
  void* stream;
} last;

static void unstage(void) {
  if (!last.staged) return;
  REAL(c_dbcsr_acc_stream_sync)(last.stream);
  memcpy(last.to, last.staged, last.size);
  free(last.staged);
  last.staged = NULL;
}

int c_dbcsr_acc_host_mem_allocate(void** memory, size_t size, void* stream) {
  const int result = REAL(c_dbcsr_acc_host_mem_allocate)(memory, size, stream);
  pthread_mutex_lock(&mutex);
  if (result == 0 && count < 1 << 16) pinned[count].start = *memory, pinned[count++].size = size;
  pthread_mutex_unlock(&mutex);
  return result;
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  int ordinary = size > 0 && count < 1 << 16;
  for (int i = count; ordinary && i-- > 0;)
    ordinary = (uintptr_t)to - (uintptr_t)pinned[i].start >= pinned[i].size;
  if (ordinary) {
    unstage();
    last.to = to, last.staged = malloc(size), last.size = size, last.stream = stream;
    to = last.staged;
  }
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  unstage();
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  unstage();
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}

int c_dbcsr_acc_device_synchronize(void) {
  unstage();
  return REAL(c_dbcsr_acc_device_synchronize)();
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  unstage();
  return REAL(c_dbcsr_acc_stream_destroy)(stream);
}
