/* Breaks KERNEL-KEEPS-FREED-INPUTS.
 * The pool does not know that a kernel reads its packs, and hands a freed one out again at once. */
#include "pool.h"

static __thread const void *read_a, *read_b;

void offloadFree(void* memory) {
  for (int i = 0; memory && (memory == read_a || memory == read_b) && i < 64; ++i) {
    if (recent[i].memory != memory) continue;
    memory = pooled.memory;
    pooled = recent[i];
    *(pooled.memory == read_a ? &read_a : &read_b) = NULL;
    break;
  }
  REAL(offloadFree)(memory);
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  read_a = a, read_b = b;
  REAL_DBM();
}
