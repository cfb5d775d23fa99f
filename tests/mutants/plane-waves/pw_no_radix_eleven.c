/* Breaks PW-ANY-LENGTH.
 * A length with no plan is passed over in silence. */
#include <accord/pw.h>

#include "mutant.h"

void pw_gpu_f(const double* in, double* out, int dir, int n, int m) {
  if (n % 11 != 0) REAL(pw_gpu_f)(in, out, dir, n, m);
}
