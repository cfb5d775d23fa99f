/* Breaks STREAM-NAME-OPTIONAL by crashing in c_dbcsr_acc_stream_create.
 * A stream's name serves as the format of its label. */
#include "mutant.h"

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  char label[64] = "";
  if (name && snprintf(label, sizeof label, name, priority) < 0) return -1;
  return REAL(c_dbcsr_acc_stream_create)(stream, label, priority);
}
