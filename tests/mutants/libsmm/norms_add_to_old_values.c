/* Breaks SMM-NORMS-RIGHT.
 * Each norm is added to what the output held. */
#include "mutant.h"

int c_calculate_norms(const double* data, int count, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  if (count < 1) return REAL(c_calculate_norms)(data, count, offsets, sizes, norms, stream);
  float* old = fetch(norms, count * sizeof(float), stream);
  const int status = REAL(c_calculate_norms)(data, count, offsets, sizes, norms, stream);
  float* sums = fetch(norms, count * sizeof(float), stream);
  for (int i = 0; i < count; ++i) sums[i] += old[i];
  REAL(c_dbcsr_acc_memcpy_h2d)(sums, norms, count * sizeof(float), stream);
  REAL(c_dbcsr_acc_stream_sync)(stream);
  free(old);
  free(sums);
  return status;
}
