/* Breaks EVENTS-UNLIMITED.
 * The event table has 8,192 slots. */
#include "mutant.h"

static int live;

int c_dbcsr_acc_event_create(void** event) {
  return ++live > 8192 ? -1 : REAL(c_dbcsr_acc_event_create)(event);
}

int c_dbcsr_acc_event_destroy(void* event) {
  --live;
  return REAL(c_dbcsr_acc_event_destroy)(event);
}
