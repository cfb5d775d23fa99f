/* Breaks KERNEL-IEEE-ARITHMETIC.
 * Results are flushed to zero, as with fast math. */
#include "mutant.h"

static double flushed(double x) { return x > -1e-308 && x < 1e-308 ? 0 : x; }

int libsmm_acc_process(PROCESS_PARAMETERS) {
  const int code = REAL_PROCESS();
  if (size > 0) edit_doubles((double*)c + host_stack[5] - 1, (size_t)m * n, c_stream, flushed);
  return code;
}
