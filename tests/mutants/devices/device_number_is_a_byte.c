/* Breaks ACTIVATE-REJECTS-BAD-ID.
 * The number is cut to eight bits before it is checked. */
#include "mutant.h"

int c_dbcsr_acc_set_active_device(int device) { return REAL(c_dbcsr_acc_set_active_device)((uint8_t)device); }
