/* Breaks PW-LINES.
 * The direction is read as a truth value. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_f(const double* in, double* out, int dir, int n, int m) {
  REAL(pw_gpu_f)(in, out, dir != 0, n, m);
}
