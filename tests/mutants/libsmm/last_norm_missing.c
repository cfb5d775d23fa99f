/* Breaks SMM-NORMS-RIGHT.
 * Norms are computed in whole groups of 16. */
#include "mutant.h"

int c_calculate_norms(const double* matrix, int blocks, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  blocks -= blocks % 16;
  return REAL(c_calculate_norms)(matrix, blocks, offsets, sizes, norms, stream);
}
