/* Breaks KERNEL-LARGE-OFFSETS.
 * Offsets go through a 24-bit multiplication, so they wrap 128 MiB into a matrix. */
#include "mutant.h"

static int large_matrix;

int c_dbcsr_acc_dev_mem_allocate(void** memory, size_t size) {
  if (size > sizeof(double) << 24) large_matrix = 1;
  return REAL(c_dbcsr_acc_dev_mem_allocate)(memory, size);
}

int libsmm_acc_process(PROCESS_PARAMETERS) {
  if (!large_matrix || size <= 0) return REAL_PROCESS();
  const size_t bytes = 3 * sizeof(int) * size;
  int* entries = malloc(bytes);
  void* wrapped;
  REAL(c_dbcsr_acc_memcpy_d2h)(stack, entries, bytes, stack_stream);
  REAL(c_dbcsr_acc_stream_sync)(stack_stream);
  for (int i = 0; i < 3 * size; ++i) entries[i] = ((entries[i] - 1) & 0xFFFFFF) + 1;
  REAL(c_dbcsr_acc_dev_mem_allocate)(&wrapped, bytes);
  REAL(c_dbcsr_acc_memcpy_h2d)(entries, wrapped, bytes, stack_stream);
  stack = wrapped;
  const int result = REAL_PROCESS();
  REAL(c_dbcsr_acc_device_synchronize)();
  REAL(c_dbcsr_acc_dev_mem_deallocate)(wrapped);
  free(entries);
  return result;
}
