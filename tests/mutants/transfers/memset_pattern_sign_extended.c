/* Breaks MEMSET-FILLS-BYTES.
 * The stream-less memset builds its word pattern from a signed byte, which is wrong from 0x80 up. */
#include "mutant.h"

void offloadMemset(void* memory, int value, size_t size) {
  if (!(value & 0x80) || !size || size > 64 << 20 || (size | (uintptr_t)memory) % 4) {
    REAL(offloadMemset)(memory, value, size);
    return;
  }
  uint32_t* words = malloc(size);
  for (size_t i = 0; i < size / 4; ++i) words[i] = (uint32_t)(signed char)value * 0x01010101U;
  REAL(offloadMemcpyHtoD)(memory, words, size);
  free(words);
}
