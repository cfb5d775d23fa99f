/* Breaks DEVICE-SYNC-INSIDE-TEAM.
 * Inside a team, only the master's device synchronize does anything. */
#include "mutant.h"

int c_dbcsr_acc_device_synchronize(void) {
  return omp_get_thread_num() == 0 ? REAL(c_dbcsr_acc_device_synchronize)() : 0;
}
