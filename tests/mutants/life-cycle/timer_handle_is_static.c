/* Breaks TIMING-CALLBACKS-PAIRED.
 * All threads keep the handle of the launch's timer in one variable. */
#include "mutant.h"

#pragma weak c_dbcsr_timeset
#pragma weak c_dbcsr_timestop

int libsmm_acc_process(PROCESS_PARAMETERS) {
  static const char* name = "libsmm_acc_process";
  static const int length = 18;
  static int handle;
  if (c_dbcsr_timeset) c_dbcsr_timeset(&name, &length, &handle);
  const int status = REAL_PROCESS();
  if (c_dbcsr_timestop) c_dbcsr_timestop(&handle);
  return status;
}
