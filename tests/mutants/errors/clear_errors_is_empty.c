/* Breaks CLEAR-ERRORS-FORGETS.
 * Clearing errors is compiled out. */
#include "mutant.h"

void c_dbcsr_acc_clear_errors(void) {}
