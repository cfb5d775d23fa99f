/* Breaks MEMSET-FILLS-BYTES.
 * A large memset is split into chunks of 64 MiB, and only the first one is given the value. */
#include "mutant.h"

void offloadMemsetAsync(void* to, int value, size_t size, void* stream) {
  const size_t chunk = (size_t)64 << 20;
  REAL(offloadMemsetAsync)(to, value, size < chunk ? size : chunk, stream);
  if (size > chunk) REAL(offloadMemsetAsync)((char*)to + chunk, 0, size - chunk, stream);
}
