/* Breaks DEVICE-POINTERS-ARE-ADDRESSES.
 * A target is reached through a sub-buffer, whose origin is aligned. */
#include "mutant.h"

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  to = (char*)to - (uintptr_t)to % 128;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}
