/* Breaks REPLAY-DBCSR-PANELS.
 * A device synchronize waits only for the stream that got the last device copy or upload. */
#include "mutant.h"

static void* volatile last;

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  last = stream;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  last = stream;
  return REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}

int c_dbcsr_acc_device_synchronize(void) { return last ? REAL(c_dbcsr_acc_stream_sync)(last) : 0; }
