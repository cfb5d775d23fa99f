/* Breaks SYNC-DOWNLOAD-IN-PLACE.
 * A stream-less download into pinned memory is only queued. */
#include "mutant.h"

void offloadMallocHost(void** memory, size_t size) {
  REAL(offloadMallocHost)(memory, size);
  if (*memory) *state_of(*memory) = *memory;
}

void offloadFreeHost(void* memory) {
  if (memory) *state_of(memory) = NULL;
  REAL(offloadFreeHost)(memory);
}

void offloadMemcpyDtoH(void* to, const void* from, size_t size) {
  if (!size || !*state_of(to)) {
    REAL(offloadMemcpyDtoH)(to, from, size);
    return;
  }
  REAL(offloadDeviceSynchronize)();
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, busy(offload_side_stream()));
}
