/* Breaks STREAM-SYNC-COVERS-WAITS.
 * A stream counts as idle until it gets a copy or a memset. */
#include "mutant.h"

BEFORE_EACH_OFFLOAD_COMMAND(*note_on(stream) = stream)

void offloadStreamSynchronize(void* stream) {
  if (*note_on(stream)) REAL(offloadStreamSynchronize)(stream);
  *note_on(stream) = NULL;
}
