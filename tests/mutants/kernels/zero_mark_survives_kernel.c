/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * A range that is known to be zero is not cleared again. Copies remove that mark, but kernels do not. */
#include "mutant.h"

static __thread struct {
  char* start;
  size_t size;
  int written;
} zero;

static void forget(const char* to, size_t size) {
  if (zero.start && to < zero.start + zero.size && zero.start < to + size) zero.start = NULL;
}

int c_dbcsr_acc_memset_zero(void* to, size_t offset, size_t size, void* stream) {
  if (to && zero.written && (char*)to + offset == zero.start && size == zero.size) return 0;
  zero.start = to ? (char*)to + offset : NULL, zero.size = size, zero.written = 0;
  return REAL(c_dbcsr_acc_memset_zero)(to, offset, size, stream);
}

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (c == zero.start) zero.written = 1;
  return REAL_PROCESS();
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  forget(to, size);
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  forget(to, size);
  return REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  zero.start = NULL;
  return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
}
