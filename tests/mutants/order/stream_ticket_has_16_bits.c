/* Breaks ORDER-AFTER-LONG-USE.
 * A stream numbers its copies in 16 bits. After the wrap they all look finished to a synchronize. */
#include "mutant.h"

static void count(void* stream) {
  if (stream) __atomic_add_fetch((uintptr_t*)state_of(stream), 1, __ATOMIC_SEQ_CST);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  if (stream && __atomic_load_n((uintptr_t*)state_of(stream), __ATOMIC_SEQ_CST) > UINT16_MAX) return 0;
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  count(stream);
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  count(stream);
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  count(stream);
  return REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  if (stream) *state_of(stream) = NULL;
  return REAL(c_dbcsr_acc_stream_destroy)(stream);
}
