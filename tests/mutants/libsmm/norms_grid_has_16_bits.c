/* Breaks SMM-NORMS-RIGHT.
 * One group takes one block, and the grid ends at 65,535 groups. */
#include "mutant.h"

int c_calculate_norms(const double* data, int count, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  return REAL(c_calculate_norms)(data, count < 65535 ? count : 65535, offsets, sizes, norms, stream);
}
