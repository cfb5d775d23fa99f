/* Breaks DEVICE-SYNC-COVERS-EVERY-STREAM.
 * Streams beyond the 64th are not registered. */
#include "mutant.h"

static void* streams[64];

static int count;

void offloadStreamCreate(void** stream) {
  REAL(offloadStreamCreate)(stream);
  if (count < 64) streams[count++] = *stream;
}

void offloadStreamDestroy(void* stream) { (void)stream; }

void offloadDeviceSynchronize(void) {
  for (int i = 0; i < count; ++i) REAL(offloadStreamSynchronize)(streams[i]);
}
