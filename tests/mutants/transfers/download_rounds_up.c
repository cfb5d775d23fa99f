/* Breaks DOWNLOAD-EXACT-BYTES.
 * Downloads move whole words. */
#include "mutant.h"

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  size = (size + 3) / 4 * 4;
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}
