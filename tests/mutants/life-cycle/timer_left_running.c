/* Breaks TIMING-CALLBACKS-PAIRED.
 * One path starts a timer and returns without stopping it. */
#include "mutant.h"

int c_dbcsr_acc_init(void) {
  const char* name = "init";
  const int length = 4;
  int handle = 0;
  c_dbcsr_timeset(&name, &length, &handle);
  return REAL(c_dbcsr_acc_init)();
}
