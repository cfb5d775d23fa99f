/* Breaks SMM-DECLINE-LEAVES-C.
 * A large stack is declined after its kernel was queued. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  const int code = REAL_PROCESS();
  return m > limit ? -1 : code;
}
