/* Breaks LAST-ERROR-CLEARS.
 * Reading the last error only peeks. */
#include "mutant.h"

static __thread int error;

int offloadGetLastError(void) {
  if (!error) error = REAL(offloadGetLastError)();
  return error;
}
