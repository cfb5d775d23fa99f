/* Breaks NO-HIDDEN-BLOCKING on the mock's h100.
 * Destroying an event synchronizes the device. */
#include "mutant.h"

void offloadEventDestroy(void* event) {
  REAL(offloadDeviceSynchronize)();
  REAL(offloadEventDestroy)(event);
}
