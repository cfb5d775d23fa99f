/* Breaks PW-MAP-MAY-CHANGE.
 * A map is copied only when its address changes. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_cfffg(const double* in, double* out, const int* map, const int* npts, int ngpts, double scale) {
  static const int* known;
  static int* copy;
  if (map != known) {
    free(copy);
    copy = malloc((ngpts + 1) * sizeof *map);
    memcpy(copy, map, ngpts * sizeof *map);
    known = map;
  }
  REAL(pw_gpu_cfffg)(in, out, copy, npts, ngpts, scale);
}
