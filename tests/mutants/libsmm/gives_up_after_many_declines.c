/* Breaks SMM-DECLINE-LEAVES-C.
 * After 500 declines in a row, it no longer tries the device. */
#include "mutant.h"

static int declines;

int libsmm_acc_process(PROCESS_PARAMETERS) {
  const int code = declines < 500 && one_shape ? REAL_PROCESS() : -1;
  declines = code < 0 ? declines + 1 : 0;
  return code;
}
