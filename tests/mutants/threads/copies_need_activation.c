/* Breaks THREADS-NEED-NO-ACTIVATION by crashing in offloadMemcpyAsyncHtoD.
 * Copies find their context through a per-thread variable. */
#include "mutant.h"

static __thread int active;

int libxstream_device_set_active(int device) {
  active = 1;
  return REAL(libxstream_device_set_active)(device);
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  if (!active) abort();
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
}
