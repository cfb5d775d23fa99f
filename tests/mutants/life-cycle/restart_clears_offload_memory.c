/* Breaks OFFLOAD-SURVIVES-FINALIZE.
 * Offload memory survives ACC's finalize, but the next init clears the heap that holds it. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  void* memory;
  size_t size;
} blocks[256];
static unsigned next, finalized;

void offloadMalloc(void** memory, size_t size) {
  REAL(offloadMalloc)(memory, size);
  pthread_mutex_lock(&mutex);
  blocks[next % 256].memory = *memory;
  blocks[next++ % 256].size = size;
  pthread_mutex_unlock(&mutex);
}

void offloadFree(void* memory) {
  pthread_mutex_lock(&mutex);
  for (int i = 0; i < 256; ++i)
    if (blocks[i].memory == memory) blocks[i].memory = NULL;
  pthread_mutex_unlock(&mutex);
  REAL(offloadFree)(memory);
}

int c_dbcsr_acc_finalize(void) {
  finalized = 1;
  return REAL(c_dbcsr_acc_finalize)();
}

int c_dbcsr_acc_init(void) {
  const int result = REAL(c_dbcsr_acc_init)();
  for (int i = 0; finalized && i < 256; ++i)
    if (blocks[i].memory) REAL(offloadMemset)(blocks[i].memory, 0, blocks[i].size);
  finalized = 0;
  return result;
}
