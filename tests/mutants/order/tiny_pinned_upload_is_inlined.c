/* Breaks HOST-MEMORY-IN-STREAM-ORDER.
 * An upload of up to 64 bytes from pinned memory is copied into the command at the call. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  if (size && size <= 64) {
    static __thread char* commands;
    static __thread int used;
    if (used++ % 4096 == 0) REAL(offloadMallocHost)((void**)&commands, 4096 * 64);
    from = memcpy(commands + (used - 1) % 4096 * 64, from, size);
  }
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}
