/* Breaks OFFLOAD-SURVIVES-FINALIZE by crashing in offloadMemcpyAsyncDtoH.
 * ACC's finalize releases the memory of both interfaces. */
#include "mutant.h"

static void* last_block;

void offloadMalloc(void** ptr, size_t size) {
  REAL(offloadMalloc)(ptr, size);
  last_block = *ptr;
}

int c_dbcsr_acc_finalize(void) {
  REAL(offloadFree)(last_block);
  return REAL(c_dbcsr_acc_finalize)();
}
