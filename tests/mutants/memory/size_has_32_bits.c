/* Breaks SIZES-PAST-4GIB on the mock's h100.
 * The size of a memset passes through an unsigned int. */
#include "mutant.h"

void offloadMemsetAsync(void* ptr, int val, size_t size, void* stream) {
  size = (uint32_t)size;
  REAL(offloadMemsetAsync)(ptr, val, size, stream);
}
