/* Breaks ACTIVATE-AGAIN-KEEPS-STATE.
 * Each activation makes a new context, and the old one's memory is lost. */
#include "mutant.h"

static void* first_block;

int c_dbcsr_acc_dev_mem_allocate(void** ptr, size_t size) {
  const int code = REAL(c_dbcsr_acc_dev_mem_allocate)(ptr, size);
  if (!first_block) first_block = *ptr;
  return code;
}

int c_dbcsr_acc_set_active_device(int device) {
  REAL(c_dbcsr_acc_dev_mem_deallocate)(__atomic_exchange_n(&first_block, NULL, __ATOMIC_SEQ_CST));
  return REAL(c_dbcsr_acc_set_active_device)(device);
}
