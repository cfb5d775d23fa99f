/* Breaks PINNED-IGNORES-ITS-STREAM.
 * Pinned memory is unmapped on the stream that mapped it. */
#include "mutant.h"

int c_dbcsr_acc_host_mem_allocate(void** ptr, size_t size, void* stream) {
  const int code = REAL(c_dbcsr_acc_host_mem_allocate)(ptr, size, stream);
  *state_of(*ptr) = stream;
  return code;
}

int c_dbcsr_acc_host_mem_deallocate(void* ptr, void* stream) {
  const int code = ptr ? REAL(c_dbcsr_acc_stream_sync)(*state_of(ptr)) : 0;
  return code ? code : REAL(c_dbcsr_acc_host_mem_deallocate)(ptr, stream);
}
