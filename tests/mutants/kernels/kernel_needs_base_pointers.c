/* Breaks KERNEL-INTERIOR-POINTERS.
 * The offset of A into its buffer is dropped. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  a = (const char*)a - (uintptr_t)a % 128;
  return REAL_PROCESS();
}
