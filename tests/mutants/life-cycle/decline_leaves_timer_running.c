/* Breaks TIMING-CALLBACKS-PAIRED on the mock's minimal.
 * The path that declines a stack returns without stopping its timer. */
#include "mutant.h"

#pragma weak c_dbcsr_timeset
#pragma weak c_dbcsr_timestop

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (!c_dbcsr_timeset || !c_dbcsr_timestop) return REAL_PROCESS();
  const char* name = "libsmm_acc_process";
  const int length = (int)strlen(name);
  int handle;
  c_dbcsr_timeset(&name, &length, &handle);
  const int result = REAL_PROCESS();
  if (result >= 0) c_dbcsr_timestop(&handle);
  return result;
}
