/* Breaks EVENT-DESTROY-NULL.
 * A NULL event is an invalid handle. */
#include "mutant.h"

int c_dbcsr_acc_event_destroy(void* event) { return event ? REAL(c_dbcsr_acc_event_destroy)(event) : -1; }
