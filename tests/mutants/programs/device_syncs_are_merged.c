/* Breaks RANDOM-RECOMMENDED-PROGRAMS.
 * A device synchronize that finds another under way only waits for its end. */
#include "mutant.h"

void offloadDeviceSynchronize(void) {
  static pthread_mutex_t under_way = PTHREAD_MUTEX_INITIALIZER;
  if (pthread_mutex_trylock(&under_way) == 0)
    REAL(offloadDeviceSynchronize)();
  else
    pthread_mutex_lock(&under_way);
  pthread_mutex_unlock(&under_way);
}
