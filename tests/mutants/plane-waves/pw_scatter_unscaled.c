/* Breaks PW-MAPPED-LINES.
 * The scatter for several ranks forgets its factor. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_sf(const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts, int nmaps,
               double scale) {
  scale = 1;
  REAL(pw_gpu_sf)(in, out, map, npts, mmax, ngpts, nmaps, scale);
}
