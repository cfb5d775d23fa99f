/* Breaks FREE-WAITS-FOR-WORK.
 * A freed block that has a queued memset and no reader is handed out again at once. */
#include "mutant.h"

static __thread struct {
  void* memory;
  size_t size;
  int cleared, used;
} newest, spare;

static void use(const void* p) { newest.used |= (uintptr_t)p - (uintptr_t)newest.memory < newest.size; }

void offloadMalloc(void** memory, size_t size) {
  if (spare.memory && spare.size == size)
    *memory = spare.memory, spare.memory = NULL;
  else
    REAL(offloadMalloc)(memory, size);
  newest.memory = *memory, newest.size = size, newest.cleared = newest.used = 0;
}

void offloadFree(void* memory) {
  if (memory && memory == newest.memory && newest.cleared && !newest.used)
    memory = spare.memory, spare = newest;
  newest.memory = NULL;
  REAL(offloadFree)(memory);
}

void offloadMemsetAsync(void* memory, int value, size_t size, void* stream) {
  newest.cleared |= memory == newest.memory;
  REAL(offloadMemsetAsync)(memory, value, size, stream);
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, void* stream) {
  use(from);
  REAL(offloadMemcpyAsyncDtoH)(to, from, size, stream);
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, void* stream) {
  use(from), use(to);
  REAL(offloadMemcpyAsyncDtoD)(to, from, size, stream);
}
