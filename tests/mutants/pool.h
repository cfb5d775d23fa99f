/* An offloadMalloc that remembers the sizes of recent blocks, and hands out the one that a mutant has pooled.
 */
#ifndef POOL_H
#define POOL_H

#include "mutant.h"

static __thread struct {
  void* memory;
  size_t size;
} recent[64], pooled;
static __thread unsigned next;

void offloadMalloc(void** memory, size_t size) {
  if (pooled.memory && pooled.size == size)
    *memory = pooled.memory, pooled.memory = NULL;
  else
    REAL(offloadMalloc)(memory, size);
  for (int i = 0; i < 64; ++i)
    if (recent[i].memory == *memory) recent[i].memory = NULL;
  recent[next % 64].memory = *memory;
  recent[next++ % 64].size = size;
}

#endif
