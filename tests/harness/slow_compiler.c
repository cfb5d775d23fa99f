/* The starter backend, if it took a while to compile for each launch of a shape other than 5x5x5. It uses
 * DBCSR's timers. */
#include "../mutants/mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  const char* name = "compile";
  const int length = (int)strlen(name);
  int handle = 0;
  c_dbcsr_timeset(&name, &length, &handle);
  if (m != 5 || n != 5 || k != 5) usleep(200000);
  c_dbcsr_timestop(&handle);
  return REAL_PROCESS();
}
