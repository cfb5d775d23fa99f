/* Breaks TIMING-CALLBACKS-PAIRED.
 * The first transposition starts two timers, and stops the outer one first. */
#include "mutant.h"

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  static int built;
  if (__sync_lock_test_and_set(&built, 1)) return REAL_TRANSPOSE();
  const char *outer_name = "transpose", *inner_name = "build";
  const int outer_length = 9, inner_length = 5;
  int outer, inner;
  c_dbcsr_timeset(&outer_name, &outer_length, &outer);
  c_dbcsr_timeset(&inner_name, &inner_length, &inner);
  const int result = REAL_TRANSPOSE();
  c_dbcsr_timestop(&outer);
  c_dbcsr_timestop(&inner);
  return result;
}
