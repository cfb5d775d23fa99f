// DBCSR aborts unless the answer equals its own use of OpenMP, so this file is built once for each answer.
// The library is safe from any thread in both.
#pragma GCC visibility push(default)
#include <accord/libsmm.h>
#pragma GCC visibility pop

c_dbcsr_acc_bool_t libsmm_acc_is_thread_safe(void) { return ACCORD_FOR_OPENMP; }
