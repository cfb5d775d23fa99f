/* Breaks PW-WHOLE-BACKWARD.
 * No conjugates are placed. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_sfffc(const double* in, double* out, const int* map, const int* npts, int ngpts, int nmaps,
                  double scale) {
  nmaps = 1;
  REAL(pw_gpu_sfffc)(in, out, map, npts, ngpts, nmaps, scale);
}
