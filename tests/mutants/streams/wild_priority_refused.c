/* Breaks PRIORITY-CLAMPED.
 * A priority outside the range goes to the driver, which refuses it. */
#include "mutant.h"

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  int least = 0, greatest = 0;
  REAL(c_dbcsr_acc_stream_priority_range)(&least, &greatest);
  if (priority != -1 && (priority > least || priority < greatest)) return -1;
  return REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
}
