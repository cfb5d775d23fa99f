/* Breaks LAST-ERROR-PER-THREAD.
 * One error slot serves the whole process. */
#include "mutant.h"

static int error;

int libxstream_device_set_active(int device) {
  const int code = REAL(libxstream_device_set_active)(device);
  if (code) error = REAL(offloadGetLastError)();
  return code;
}

int offloadGetLastError(void) { return __atomic_exchange_n(&error, 0, __ATOMIC_SEQ_CST); }
