/* Flips NEW-THREAD-INHERITS-DEVICE to no on the mock's two-gpus.
 * The active device is a thread's own variable, which starts at 0. */
#include "mutant.h"

static __thread int active;

int c_dbcsr_acc_set_active_device(int device) {
  active = device;
  return REAL(c_dbcsr_acc_set_active_device)(device);
}

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  REAL(c_dbcsr_acc_set_active_device)(active);
  return REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
}
