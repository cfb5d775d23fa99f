/* Breaks OFFLOAD-INIT-REPEATS by crashing in offloadMemcpyAsyncDtoH.
 * Every init starts the allocator afresh. */
#include "mutant.h"

static void* first_block;

void offloadMalloc(void** ptr, size_t size) {
  REAL(offloadMalloc)(ptr, size);
  if (!first_block) first_block = *ptr;
}

int libxstream_init(void) {
  REAL(offloadFree)(first_block);
  return REAL(libxstream_init)();
}
