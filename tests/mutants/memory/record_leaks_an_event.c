/* Breaks NO-GROWTH on the mock's h100.
 * Recording again does not release the previous driver event. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  void* leaked = NULL;
  REAL(offloadEventCreate)(&leaked);
  REAL(offloadEventRecord)(leaked, stream);
  REAL(offloadEventRecord)(event, stream);
}
