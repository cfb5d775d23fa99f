/* Breaks LATE-OUT-OF-MEMORY-REPORTED on the mock's h100.
 * Once an allocation or a synchronize has failed, every later synchronize fails too. */
#include "mutant.h"

static int failure;

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  const int result = REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
  if (result != 0) failure = result;
  return result;
}

int c_dbcsr_acc_stream_sync(void* stream) {
  const int result = REAL(c_dbcsr_acc_stream_sync)(stream);
  if (result != 0) failure = result;
  return failure;
}
