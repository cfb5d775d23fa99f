/* Breaks THREADS-CREATE-AT-ONCE by crashing in offloadEventDestroy.
 * New handles pass through a global variable, with no lock. */
#include "mutant.h"

static void* volatile newest;

void offloadEventCreate(void** event) {
  REAL(offloadEventCreate)(event);
  newest = *event;
  usleep(100);
  *event = newest;
}
