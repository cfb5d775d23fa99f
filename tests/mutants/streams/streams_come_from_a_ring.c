/* Breaks STREAM-HANDLES-DISTINCT.
 * Streams are handed out from a ring of 32. */
#include "mutant.h"

static void* ring[32];

static unsigned next;

void offloadStreamCreate(void** stream) {
  void** slot = &ring[next++ % 32];
  if (!*slot) REAL(offloadStreamCreate)(slot);
  *stream = *slot;
}

void offloadStreamDestroy(void* stream) { (void)stream; }
