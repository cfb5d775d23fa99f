/* Breaks ABORT-NAMES-REASON.
 * The reason for refusing pinned memory stays in the buffer of standard output. */
#include <stdio.h>

#include "mutant.h"

void offloadMallocHost(void** memory, size_t size) {
  if (size >> 48 != 0) {
    puts("out of pinned memory");
    abort();
  }
  REAL(offloadMallocHost)(memory, size);
}
