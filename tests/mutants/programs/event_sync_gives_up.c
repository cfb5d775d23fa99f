/* Breaks RANDOM-PROGRAMS.
 * An event synchronize polls for 0.4 s at most, and then takes the work for done. */
#include "mutant.h"

double omp_get_wtime(void);

void offloadEventSynchronize(void* event) {
  const double deadline = omp_get_wtime() + 0.4;
  while (!REAL(offloadEventQuery)(event) && omp_get_wtime() < deadline) usleep(50);
}
