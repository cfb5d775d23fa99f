/* Breaks EVENT-HANDLES-DISTINCT.
 * Events are handed out from a ring of 128. */
#include "mutant.h"

static void* ring[128];

static unsigned next;

void offloadEventCreate(void** event) {
  void** slot = &ring[next++ % 128];
  if (!*slot) REAL(offloadEventCreate)(slot);
  *event = *slot;
}

void offloadEventDestroy(void* event) { (void)event; }
