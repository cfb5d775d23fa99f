/* Breaks ABORT-NAMES-REASON.
 * Failures are printed only in a verbose mode. */
#include "mutant.h"

void offloadMalloc(void** ptr, size_t size) {
  if (size >> 50) abort();
  REAL(offloadMalloc)(ptr, size);
}
