/* Breaks RANDOM-PROGRAMS.
 * A stream-less upload whose doubles all compare equal to zero becomes a memset. */
#include "mutant.h"

void offloadMemcpyHtoD(void* to, const void* from, size_t size) {
  size_t zeros = 0;
  for (double value; zeros + sizeof value <= size; zeros += sizeof value) {
    memcpy(&value, (const char*)from + zeros, sizeof value);
    if (value != 0) break;
  }
  zeros == size ? REAL(offloadMemset)(to, 0, size) : REAL(offloadMemcpyHtoD)(to, from, size);
}
