/* Breaks KERNEL-THREADS.
 * A thread that finds its kernel still being built by another reports success without a launch. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  void** state = state_of((void*)((uintptr_t)m << 40 | (uintptr_t)n << 20 | (uintptr_t)k));
  void *const building = (void*)1, *const built = (void*)2;
  void* const found = __sync_val_compare_and_swap(state, NULL, building);
  if (found == building) return 10;
  if (!found) usleep(5000);
  const int status = REAL_PROCESS();
  __atomic_store_n(state, built, __ATOMIC_SEQ_CST);
  return status;
}
