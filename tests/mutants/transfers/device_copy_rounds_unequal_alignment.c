/* Breaks DEVICE-POINTERS-ARE-ADDRESSES.
 * A long device copy moves words once its target is aligned, which rounds a misaligned source down. */
#include "mutant.h"

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  if (size >= 64 << 10 && ((uintptr_t)to | size) % 4 == 0) from = (const char*)from - (uintptr_t)from % 4;
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}
