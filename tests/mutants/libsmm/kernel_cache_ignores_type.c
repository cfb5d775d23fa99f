/* Breaks SMM-EVERY-TYPE.
 * Kernels are looked up by shape alone, so a complex stack gets a real kernel that is already built. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  void** cached = state_of((void*)((uintptr_t)m << 40 | (uintptr_t)n << 20 | (uintptr_t)k));
  if (type == dbcsr_type_real_8) *cached = cached;
  if (type == dbcsr_type_complex_8 && *cached) type = dbcsr_type_real_8;
  return REAL_PROCESS();
}
