/* Breaks SMM-ACCEPTS-DOUBLE.
 * With no tuned parameters, every double stack is declined. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) { return type == dbcsr_type_real_8 ? -20 : REAL_PROCESS(); }
