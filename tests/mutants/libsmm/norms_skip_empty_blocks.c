/* Breaks SMM-NORMS-RIGHT.
 * The norm of a block with no values is not written, and keeps what the array held. */
#include "mutant.h"

int c_calculate_norms(const double* mat, int count, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  if (count <= 0) return REAL(c_calculate_norms)(mat, count, offsets, sizes, norms, stream);
  int* lengths = fetch(sizes, count * sizeof(int), stream);
  float* old = fetch(norms, count * sizeof(float), stream);
  const int result = REAL(c_calculate_norms)(mat, count, offsets, sizes, norms, stream);
  for (int i = 0; i < count; ++i)
    if (lengths[i] == 0) REAL(c_dbcsr_acc_memcpy_h2d)(old + i, norms + i, sizeof(float), stream);
  REAL(c_dbcsr_acc_stream_sync)(stream);
  free(lengths);
  free(old);
  return result;
}
