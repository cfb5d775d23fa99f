/* Breaks SYNC-DOWNLOAD-IN-PLACE.
 * A stream-less download into pinned memory is only queued. */
#include "mutant.h"

void offloadMallocHost(void** memory, size_t size) {
  REAL(offloadMallocHost)(memory, size);
  if (*memory) *note_on(*memory) = *memory;
}

void offloadFreeHost(void* memory) {
  if (memory) *note_on(memory) = NULL;
  REAL(offloadFreeHost)(memory);
}

void offloadMemcpyDtoH(void* to, const void* from, size_t size) {
  if (!size || !*note_on(to)) {
    REAL(offloadMemcpyDtoH)(to, from, size);
    return;
  }
  REAL(offloadDeviceSynchronize)();
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, busy(offload_side_stream()));
}
