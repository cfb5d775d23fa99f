/* The starter backend, less the one invalid call that it survives. */
#include <accord/acc.h>
#include <signal.h>

int c_dbcsr_acc_set_active_device(int device_id) { return device_id == 0 ? 0 : raise(SIGSEGV); }
