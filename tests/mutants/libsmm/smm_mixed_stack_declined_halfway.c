/* Breaks SMM-DECLINE-LEAVES-C.
 * A mixed stack runs entry by entry, and is declined on reaching a block above the limit. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  for (int i = 0; !one_shape && i < size; ++i) {
    const int* entry = host_stack + 7 * i;
    if (entry[0] <= limit && entry[1] <= limit && entry[2] <= limit) continue;
    size = i;
    if (size) REAL_PROCESS();
    return -1;
  }
  return REAL_PROCESS();
}
