/* A backend of one function. */
#include <accord/acc.h>

int c_dbcsr_acc_init(void) { return 0; }
