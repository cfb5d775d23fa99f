/* Breaks EVENTS-RECYCLED.
 * Event numbers have 16 bits and are never reused. */
#include "mutant.h"

static int used;

int c_dbcsr_acc_event_create(void** event) {
  return ++used > UINT16_MAX ? -1 : REAL(c_dbcsr_acc_event_create)(event);
}
