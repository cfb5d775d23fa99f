/* Breaks REFUSED-OBJECT-REPORTED on the mock's h100 by crashing in c_dbcsr_acc_stream_create.
 * A queue that the driver refuses ends the process. */
#include "mutant.h"

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  if (REAL(c_dbcsr_acc_stream_create)(stream, name, priority) != 0) abort();
  return 0;
}
