/* Breaks SMM-NORMS-OFFERED.
 * Norms are a stub. */
#include "mutant.h"

int c_calculate_norms(const double* matrix, int blocks, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  (void)matrix, (void)blocks, (void)offsets, (void)sizes, (void)norms, (void)stream;
  return -1;
}
