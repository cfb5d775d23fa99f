/* Breaks STREAM-SYNC-COVERS-WAITS.
 * A stream counts as idle until it gets a copy or a memset. */
#include "mutant.h"

BEFORE_EACH_OFFLOAD_COMMAND(*state_of(stream) = stream)

void offloadStreamSynchronize(void* stream) {
  if (*state_of(stream)) REAL(offloadStreamSynchronize)(stream);
  *state_of(stream) = NULL;
}
