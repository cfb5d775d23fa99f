/* Breaks SMM-EVERY-TYPE.
 * Double complex blocks are conjugated as they are transposed. */
#include "mutant.h"

static double conjugate(double value) {
  static __thread int imaginary = 1;
  return (imaginary = !imaginary) ? -value : value;
}

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  const int status = REAL_TRANSPOSE();
  if (status || type != dbcsr_type_complex_8 || size < 1 || m > limit || n > limit) return status;
  int* starts = fetch(list + offset, size * sizeof(int), stream);
  for (int i = 0; i < size; ++i)
    edit_doubles((double*)data + 2 * (size_t)starts[i], 2 * m * n, stream, conjugate);
  free(starts);
  return 0;
}
