/* Breaks PRIORITY-DEFAULT-ACCEPTED.
 * Only the reported range is accepted. */
#include "mutant.h"

int c_dbcsr_acc_stream_priority_range(int* least, int* greatest) {
  *least = 2;
  *greatest = 0;
  return 0;
}

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  return priority < 0 || priority > 2 ? -1 : REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
}
