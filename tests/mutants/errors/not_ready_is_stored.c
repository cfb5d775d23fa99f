/* Breaks LAST-ERROR-STAYS-CLEAR.
 * An unfinished query leaves "not ready" as the last error. */
#include "mutant.h"

static __thread int error;

bool offloadEventQuery(void* event) {
  const bool done = REAL(offloadEventQuery)(event);
  if (!done) error = 600;
  return done;
}

int offloadGetLastError(void) {
  const int code = error;
  error = 0;
  return code ? code : REAL(offloadGetLastError)();
}
