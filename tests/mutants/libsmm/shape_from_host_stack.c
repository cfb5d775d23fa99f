/* Breaks SMM-SHORT-HOST-STACK by crashing in libsmm_acc_process.
 * The host stack is always read as seven ints an entry. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  for (int i = 0; i < size; ++i) {
    if (host_stack[7 * i + 6] < 0) return -1;
  }
  return REAL_PROCESS();
}
