/* Breaks PW-EMPTY-CALLS.
 * A launch has at least one line. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_f(const double* in, double* out, int dir, int n, int m) {
  REAL(pw_gpu_f)(in, out, dir, n, m > 0 ? m : 1);
}
