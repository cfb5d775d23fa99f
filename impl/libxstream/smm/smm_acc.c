/* DBCSR compiles this file into itself, with its own flags, and aborts unless the answer below matches its
 * use of OpenMP. The rest of LIBSMM is in libaccord. */
#include <accord/libsmm.h>

c_dbcsr_acc_bool_t libsmm_acc_is_thread_safe(void) {
#ifdef _OPENMP
  return 1;
#else
  return 0;
#endif
}
