/* Breaks INIT-AFTER-FINALIZE.
 * A flag that is never reset makes the second init do nothing. */
#include "mutant.h"

static int ever, ready;

int c_dbcsr_acc_init(void) {
  if (ever++) return 0;
  ready = 1;
  return REAL(c_dbcsr_acc_init)();
}

int c_dbcsr_acc_finalize(void) {
  ready = 0;
  return REAL(c_dbcsr_acc_finalize)();
}

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  return ready ? REAL(c_dbcsr_acc_stream_create)(stream, name, priority) : -1;
}
