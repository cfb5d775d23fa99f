/* Breaks RANDOM-PROGRAMS.
 * An event synchronize sleeps between its queries, and takes an interrupted sleep for the end of the work. */
#include "mutant.h"

void offloadEventSynchronize(void* event) {
  while (!REAL(offloadEventQuery)(event) && usleep(200) == 0) continue;
}
