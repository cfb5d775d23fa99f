/* Breaks SMM-NORMS-RIGHT.
 * A norm covers at most 80 x 80 values, the size of the largest block that has a kernel. */
#include "mutant.h"

int c_calculate_norms(const double* mat, int count, const int* offsets, const int* sizes, float* norms,
                      void* stream) {
  if (count <= 0) return REAL(c_calculate_norms)(mat, count, offsets, sizes, norms, stream);
  int* cut = fetch(sizes, count * sizeof(int), stream);
  for (int i = 0; i < count; ++i)
    if (cut[i] > 80 * 80) cut[i] = 80 * 80;
  void* device;
  REAL(c_dbcsr_acc_dev_mem_allocate)(&device, count * sizeof(int));
  REAL(c_dbcsr_acc_memcpy_h2d)(cut, device, count * sizeof(int), stream);
  const int result = REAL(c_calculate_norms)(mat, count, offsets, device, norms, stream);
  REAL(c_dbcsr_acc_stream_sync)(stream);
  REAL(c_dbcsr_acc_dev_mem_deallocate)(device);
  free(cut);
  return result;
}
