/* Breaks RANDOM-PROGRAMS.
 * An event synchronize that takes long goes to sleep, and takes an interrupted sleep for the end of the work.
 */
#include "mutant.h"

double omp_get_wtime(void);

void offloadEventSynchronize(void* event) {
  const double drowsy = omp_get_wtime() + 0.001;
  while (!REAL(offloadEventQuery)(event)) {
    if (omp_get_wtime() > drowsy && usleep(10000) != 0) return;
  }
}
