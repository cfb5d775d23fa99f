/* Breaks NO-GROWTH.
 * Every second stream opens a file that is never closed. */
#include <fcntl.h>

#include "mutant.h"

void offloadStreamCreate(void** stream) {
  static int streams;
  if (++streams % 2 == 0) open("/dev/null", O_RDONLY);
  REAL(offloadStreamCreate)(stream);
}
