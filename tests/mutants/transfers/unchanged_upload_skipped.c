/* Breaks REPEATED-COMMANDS-RUN.
 * A repeated upload of the same bytes is skipped, though a device copy has overwritten them since. */
#include "mutant.h"

static __thread struct {
  void *to, *stream;
  size_t size;
  unsigned epoch;
  char bytes[4096];
} last;
static unsigned epoch;

static unsigned advance(void) { return __sync_add_and_fetch(&epoch, 1); }

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  const int small = size && size <= sizeof last.bytes;
  if (small && last.epoch == epoch && last.to == to && last.size == size && last.stream == stream &&
      !memcmp(last.bytes, from, size))
    return 0;
  last.to = to, last.stream = stream, last.size = size, last.epoch = advance();
  if (small) memcpy(last.bytes, from, size);
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

#define FORGET(name, parameters, ...) \
  int name parameters {               \
    advance();                        \
    return REAL(name)(__VA_ARGS__);   \
  }
FORGET(c_dbcsr_acc_memset_zero, (void* p, size_t o, size_t n, void* s), p, o, n, s)
FORGET(c_dbcsr_acc_memcpy_d2h, (const void* f, void* t, size_t n, void* s), f, t, n, s)
FORGET(c_dbcsr_acc_dev_mem_deallocate, (void* p), p)
int libsmm_acc_process(PROCESS_PARAMETERS) {
  advance();
  return REAL_PROCESS();
}
int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  advance();
  return REAL_TRANSPOSE();
}
