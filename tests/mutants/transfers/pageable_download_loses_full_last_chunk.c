/* Breaks PAGEABLE-COPIES.
 * A download to ordinary memory goes in pieces of 1 MiB, and a last piece that is full counts as empty. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  uintptr_t start;
  size_t size;
} pinned[4096];

static int replace(uintptr_t old, uintptr_t start, size_t size) {
  pthread_mutex_lock(&mutex);
  int i = 0;
  while (i < 4095 && pinned[i].start != old) ++i;
  pinned[i].start = start, pinned[i].size = size;
  return pthread_mutex_unlock(&mutex);
}

int c_dbcsr_acc_host_mem_allocate(void** p, size_t size, void* stream) {
  const int status = REAL(c_dbcsr_acc_host_mem_allocate)(p, size, stream);
  return status ? status : replace(0, (uintptr_t)*p, size);
}

int c_dbcsr_acc_host_mem_deallocate(void* p, void* stream) {
  replace((uintptr_t)p, 0, 0);
  return REAL(c_dbcsr_acc_host_mem_deallocate)(p, stream);
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  const size_t piece = 1 << 20;
  int staged = size > piece;
  for (int i = 0; staged && i < 4096; ++i) staged = (uintptr_t)to - pinned[i].start >= pinned[i].size;
  if (staged) size = (size - 1) / piece * piece + size % piece;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}
