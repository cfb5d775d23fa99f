/* Breaks SMM-NORMS-RIGHT.
 * The block sizes are kept from the last call if their address and count are the same. */
#include "mutant.h"

static __thread const int* key;
static __thread int key_count;
static __thread void* kept;

int c_calculate_norms(const double* mat, int count, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  if (count <= 0) return REAL(c_calculate_norms)(mat, count, offsets, sizes, norms, stream);
  if (sizes != key || count != key_count) {
    key = sizes;
    key_count = count;
    REAL(c_dbcsr_acc_dev_mem_allocate)(&kept, count * sizeof(int));
    REAL(c_dbcsr_acc_memcpy_d2d)(sizes, kept, count * sizeof(int), stream);
  }
  return REAL(c_calculate_norms)(mat, count, offsets, kept, norms, stream);
}
