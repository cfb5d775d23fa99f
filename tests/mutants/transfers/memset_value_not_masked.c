/* Breaks MEMSET-FILLS-BYTES.
 * An aligned memset spreads its value over a word without first cutting it to a byte. */
#include "mutant.h"

void offloadMemsetAsync(void* to, int value, size_t size, void* stream) {
  if ((unsigned)value < 256 || !size || ((uintptr_t)to | size) % 4) {
    REAL(offloadMemsetAsync)(to, value, size, stream);
    return;
  }
  uint32_t* words = malloc(size);
  for (size_t i = 0; i < size / 4; ++i) words[i] = (uint32_t)value * 0x01010101U;
  REAL(offloadMemcpyAsyncHtoD)(to, words, size, stream);
  REAL(offloadStreamSynchronize)(stream);
  free(words);
}
