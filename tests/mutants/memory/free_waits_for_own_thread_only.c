/* Breaks FREE-WAITS-FOR-WORK.
 * A block is recycled after a wait for the streams that the freeing thread made, and no others. */
#include "mutant.h"

static __thread void *streams[256], *spare;

void offloadStreamCreate(void** stream) {
  REAL(offloadStreamCreate)(stream);
  *state_of(*stream) = streams;
  int i = 0;
  while (i < 255 && streams[i] && streams[i] != *stream && *state_of(streams[i]) == streams) ++i;
  streams[i] = *stream;
}

void offloadStreamDestroy(void* stream) {
  *state_of(stream) = NULL;
  REAL(offloadStreamDestroy)(stream);
}

void offloadMalloc(void** p, size_t size) {
  if (spare && *state_of(spare) == (void*)size)
    *p = spare, spare = NULL;
  else
    REAL(offloadMalloc)(p, size);
  if (*p) *state_of(*p) = (void*)size;
}

void offloadFree(void* p) {
  for (int i = 0; i < 256 && streams[i]; ++i)
    if (*state_of(streams[i]) == streams) REAL(offloadStreamSynchronize)(streams[i]);
  REAL(offloadFree)(spare);
  spare = p;
}
