/* Breaks NO-GROWTH.
 * Events are never released, which no table limits. */
#include "mutant.h"

int c_dbcsr_acc_event_destroy(void* event) { return (void)event, 0; }
