/* Breaks KERNEL-INTERIOR-POINTERS.
 * A transposition through a view works on the start of the allocation. */
#include "mutant.h"

int c_dbcsr_acc_dev_mem_set_ptr(void** view, void* other, size_t offset) {
  const int result = REAL(c_dbcsr_acc_dev_mem_set_ptr)(view, other, offset);
  if (*view && offset) *state_of(*view) = other;
  return result;
}

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  const int result = REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
  if (!result && *memory) *state_of(*memory) = NULL;
  return result;
}

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  while (data && *state_of(data)) data = *state_of(data);
  return REAL_TRANSPOSE();
}
