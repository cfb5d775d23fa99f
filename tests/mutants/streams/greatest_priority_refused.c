/* Breaks PRIORITY-RANGE-ACCEPTED.
 * The range test leaves out its own end. */
#include "mutant.h"

int c_dbcsr_acc_stream_priority_range(int* least, int* greatest) {
  *least = 0;
  *greatest = -5;
  return 0;
}

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  return priority <= -5 ? -1 : REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
}
