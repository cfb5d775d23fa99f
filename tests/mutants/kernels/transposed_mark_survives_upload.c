/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * A panel is marked as transposed until it is freed, so the same call after a new upload is skipped. */
#include "mutant.h"

static __thread struct {
  const void *list, *data;
  int offset, size, m, n, uploaded;
} last;

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  if (type != dbcsr_type_real_8) return REAL_TRANSPOSE();
  if (last.uploaded && last.list == list && last.data == data && last.offset == offset && last.size == size &&
      last.m == m && last.n == n)
    return 0;
  last.list = list, last.data = data, last.offset = offset, last.size = size, last.m = m, last.n = n;
  last.uploaded = 0;
  return REAL_TRANSPOSE();
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  if (to == last.data) last.uploaded = 1;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  last.data = NULL;
  return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
}
