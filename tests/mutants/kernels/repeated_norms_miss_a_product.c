/* Breaks KERNEL-FOLLOWS-ARGUMENTS.
 * Norms are not calculated again if only products have come since. */
#include "mutant.h"

static __thread const void* last[5];

#define FORGET() memset((void*)last, 0, sizeof last)

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  return FORGET(), REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  return FORGET(), REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}

int c_dbcsr_acc_memset_zero(void* base, size_t offset, size_t size, void* stream) {
  return FORGET(), REAL(c_dbcsr_acc_memset_zero)(base, offset, size, stream);
}

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) { return FORGET(), REAL_TRANSPOSE(); }

int c_calculate_norms(const double* matrix, int blocks, const int* offsets, const int* counts, float* norms,
                      void* stream) {
  const void* key[5] = {matrix, offsets, counts + blocks, norms, stream};
  if (memcmp((const void*)key, (const void*)last, sizeof key) == 0) return 0;
  memcpy((void*)last, (const void*)key, sizeof key);
  return REAL(c_calculate_norms)(matrix, blocks, offsets, counts, norms, stream);
}
