/* Breaks PINNED-FREE-WAITS-FOR-WORK.
 * A freed pinned block goes straight back to a pool. */
#include "mutant.h"

static void* spare;

void offloadMallocHost(void** ptr, size_t size) {
  if (spare && (size_t)*state_of(spare) == size) {
    *ptr = spare;
    spare = NULL;
    return;
  }
  REAL(offloadMallocHost)(ptr, size);
  *state_of(*ptr) = (void*)size;
}

void offloadFreeHost(void* ptr) {
  REAL(offloadFreeHost)(spare);
  spare = ptr;
}
