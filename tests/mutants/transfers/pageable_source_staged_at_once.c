/* Breaks PAGEABLE-IN-STREAM-ORDER.
 * An upload from ordinary memory copies its source to a staging buffer during the call. */
#include "mutant.h"

void offloadMallocHost(void** memory, size_t size) {
  REAL(offloadMallocHost)(memory, size);
  *note_on(*memory) = *memory;
}

void offloadFreeHost(void* memory) {
  *note_on(memory) = NULL;
  REAL(offloadFreeHost)(memory);
}

void offloadMemcpyAsyncHtoD(void* to, const void* from, size_t size, void* stream) {
  void* staged = NULL;
  if (size > 0 && !*note_on(from)) {
    REAL(offloadMallocHost)(&staged, size);
    from = memcpy(staged, from, size);
  }
  REAL(offloadMemcpyAsyncHtoD)(to, from, size, stream);
  if (staged) REAL(offloadFreeHost)(staged);
}
