/* Breaks KERNEL-REPEATED-LAUNCHES.
 * A kernel's stack size is set only when it is first used for a shape. */
#include "mutant.h"

static int sizes[256];

int libsmm_acc_process(PROCESS_PARAMETERS) {
  int* first = &sizes[(m * 31 + n * 7 + k) % 256];
  if (*first == 0) *first = size;
  if (*first < size)
    size = *first;
  else if (*first > size)
    return 0;
  return REAL_PROCESS();
}
