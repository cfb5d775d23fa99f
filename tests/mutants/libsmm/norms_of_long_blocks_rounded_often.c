/* Breaks SMM-NORMS-RIGHT.
 * Each 1,024 values are summed in double, but these partial sums are added in single precision. */
#include "mutant.h"

int c_calculate_norms(const double* mat, int count, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  const int result = REAL(c_calculate_norms)(mat, count, offsets, sizes, norms, stream);
  if (count <= 0 || result != 0) return result;
  int *starts = fetch(offsets, count * sizeof(int), stream),
      *lengths = fetch(sizes, count * sizeof(int), stream);
  for (int i = 0; i < count; ++i) {
    if (lengths[i] <= 1024) continue;
    double *values = fetch(mat + starts[i], lengths[i] * sizeof(double), stream), part = 0;
    float norm = 0;
    for (int j = 0; j < lengths[i]; ++j) {
      part += values[j] * values[j];
      if (j % 1024 == 1023 || j == lengths[i] - 1) norm += (float)part, part = 0;
    }
    REAL(c_dbcsr_acc_memcpy_h2d)(&norm, norms + i, sizeof norm, stream);
    REAL(c_dbcsr_acc_stream_sync)(stream);
    free(values);
  }
  free(starts);
  free(lengths);
  return 0;
}
