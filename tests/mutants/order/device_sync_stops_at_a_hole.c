/* Breaks DEVICE-SYNC-AFTER-DESTROY.
 * The loop over the stream table ends at the first empty slot. */
#include "mutant.h"

static void* streams[256];

static int count;

void offloadStreamCreate(void** stream) {
  REAL(offloadStreamCreate)(stream);
  streams[count++ % 256] = *stream;
}

void offloadStreamDestroy(void* stream) {
  for (int i = 0; i < 256; ++i) streams[i] = streams[i] == stream ? NULL : streams[i];
  REAL(offloadStreamDestroy)(stream);
}

void offloadDeviceSynchronize(void) {
  for (int i = 0; i < 256 && streams[i]; ++i) REAL(offloadStreamSynchronize)(streams[i]);
}
