/* Breaks PW-INIT-REPEATS.
 * Finalize is for good. */
#include <accord/pw.h>

#include "mutant.h"

static int finalized;

void pw_gpu_finalize(void) {
  REAL(pw_gpu_finalize)();
  finalized = 1;
}

void pw_gpu_f(const double* in, double* out, int dir, int n, int m) {
  if (!finalized) REAL(pw_gpu_f)(in, out, dir, n, m);
}
