/* Breaks PRIORITY-RANGE-ORDERED.
 * The range is that of OpenCL's hints, where larger is not lower. */
#include "mutant.h"

int c_dbcsr_acc_stream_priority_range(int* least, int* greatest) {
  *least = 1;
  *greatest = 4;
  return 0;
}
