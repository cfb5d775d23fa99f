/* Breaks STREAMS-RECYCLED.
 * Slots of the stream table are never reused. */
#include "mutant.h"

static int used;

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  return ++used > 4096 ? -1 : REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
}
