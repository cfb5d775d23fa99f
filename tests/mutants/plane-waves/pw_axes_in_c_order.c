/* Breaks PW-WHOLE-FORWARD.
 * The first length is taken for the slowest axis. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_cfffg(const double* in, double* out, const int* map, const int* npts, int ngpts, double scale) {
  const int reversed[] = {npts[2], npts[1], npts[0]};
  REAL(pw_gpu_cfffg)(in, out, map, reversed, ngpts, scale);
}
