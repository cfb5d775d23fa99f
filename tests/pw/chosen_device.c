/* CP2K's part of what its build gives accord_pw_choice.c. */
#include <accord/acc.h>

#include "../offload/offload_library.h"

void offload_activate_chosen_device(void) { c_dbcsr_acc_set_active_device(0); }
