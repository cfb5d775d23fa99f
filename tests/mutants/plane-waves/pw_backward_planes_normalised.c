/* Breaks PW-PLANES.
 * One backward step divides by its length. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_fc(const double* in, double* out, const int* npts) {
  REAL(pw_gpu_fc)(in, out, npts);
  for (int i = 0; i < npts[0] * npts[1] * npts[2]; ++i) out[i] /= npts[2];
}
