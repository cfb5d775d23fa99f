/* Breaks PAGEABLE-IN-STREAM-ORDER.
 * An upload from ordinary memory copies its source to a staging buffer during the call. */
#include "mutant.h"

void offloadMallocHost(void** memory, size_t size) {
  REAL(offloadMallocHost)(memory, size);
  *state_of(*memory) = *memory;
}

void offloadFreeHost(void* memory) {
  *state_of(memory) = NULL;
  REAL(offloadFreeHost)(memory);
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  void* staged = NULL;
  if (size > 0 && !*state_of(from)) {
    REAL(offloadMallocHost)(&staged, size);
    from = memcpy(staged, from, size);
  }
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
  if (staged) REAL(offloadFreeHost)(staged);
}
