/* Breaks RANDOM-PROGRAMS.
 * An event synchronize polls for half a second at most, and then takes the work for done. */
#include "mutant.h"

void offloadEventSynchronize(void* event) {
  for (int polls = 0; polls < 5000 && !REAL(offloadEventQuery)(event); ++polls) usleep(50);
}
