/* Breaks FREE-WAITS-FOR-WORK.
 * A freed block goes straight back to a pool. */
#include "mutant.h"

static void* spare;

void offloadMalloc(void** ptr, size_t size) {
  if (spare && (size_t)*state_of(spare) == size) {
    *ptr = spare;
    spare = NULL;
    return;
  }
  REAL(offloadMalloc)(ptr, size);
  *state_of(*ptr) = (void*)size;
}

void offloadFree(void* ptr) {
  REAL(offloadFree)(spare);
  spare = ptr;
}
