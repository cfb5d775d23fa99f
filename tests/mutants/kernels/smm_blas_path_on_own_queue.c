/* Breaks KERNEL-IN-STREAM-ORDER.
 * Blocks above the limit are multiplied at once on the BLAS handle's queue, ahead of the stream's work. */
#include "mutant.h"

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (size < 1 || !one_shape || (m <= limit && n <= limit && k <= limit)) return REAL_PROCESS();
  int* entries = malloc(3 * size * sizeof(int));
  for (int i = 0; i < 3 * size; ++i) entries[i] = host_stack[i / 3 * 7 + 3 + i % 3];
  void* copy;
  stack_stream = c_stream = acc_side_stream();
  REAL(c_dbcsr_acc_dev_mem_allocate)(&copy, 3 * size * sizeof(int));
  REAL(c_dbcsr_acc_memcpy_h2d)(entries, copy, 3 * size * sizeof(int), c_stream);
  stack = copy;
  const int status = REAL_PROCESS();
  REAL(c_dbcsr_acc_stream_sync)(c_stream);
  REAL(c_dbcsr_acc_dev_mem_deallocate)(copy);
  free(entries);
  return status;
}
