/* Breaks STREAM-NAME-OPTIONAL by crashing in c_dbcsr_acc_stream_create.
 * The name is copied with no test for NULL. */
#include "mutant.h"

static char copy[8192];

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  memcpy(copy, name, strlen(name) + 1);
  name = copy;
  return REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
}
