/* Breaks SMM-SHORT-HOST-STACK by crashing in libsmm_acc_process.
 * A stack of up to four entries is passed as kernel arguments, which are taken from the host stack. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (size > 0 && size <= 4) one_shape = 0;
  return REAL_PROCESS();
}
