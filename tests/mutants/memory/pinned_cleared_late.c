/* Breaks PINNED-IS-HOST-MEMORY.
 * New pinned memory is mapped without waiting, and the mapping later overwrites it. */
#include "mutant.h"

void offloadMallocHost(void** ptr, size_t size) {
  static void* contents;
  REAL(offloadMallocHost)(ptr, size);
  if (size < 1 << 20 || size > 16 << 20) return;
  if (!contents) REAL(offloadMalloc)(&contents, 16 << 20);
  REAL(offloadMemcpyAsyncDtoH)(*ptr, contents, size, busy(offload_side_stream()));
}
