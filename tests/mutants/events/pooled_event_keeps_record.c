/* Breaks EVENT-UNRECORDED-IS-COMPLETE.
 * A pooled event is handed out with its old record. */
#include "mutant.h"

static void* spare;

int c_dbcsr_acc_event_create(void** event) {
  *event = spare;
  spare = NULL;
  return *event ? 0 : REAL(c_dbcsr_acc_event_create)(event);
}

int c_dbcsr_acc_event_destroy(void* event) {
  spare = event;
  return 0;
}
