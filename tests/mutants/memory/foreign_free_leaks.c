/* Breaks FREE-RETURNS-MEMORY by crashing in offloadMalloc.
 * A large block belongs to the thread that allocated it, and is lost if another one frees it. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  void* memory;
  pthread_t owner;
} blocks[256];
static unsigned next;

void offloadMalloc(void** memory, size_t size) {
  REAL(offloadMalloc)(memory, size);
  if (size < 1 << 20) return;
  pthread_mutex_lock(&mutex);
  blocks[next % 256].memory = *memory;
  blocks[next++ % 256].owner = pthread_self();
  pthread_mutex_unlock(&mutex);
}

void offloadFree(void* memory) {
  int foreign = 0;
  pthread_mutex_lock(&mutex);
  for (int i = 0; memory && i < 256; ++i) {
    if (blocks[i].memory != memory) continue;
    foreign = !pthread_equal(blocks[i].owner, pthread_self());
    blocks[i].memory = NULL;
  }
  pthread_mutex_unlock(&mutex);
  if (!foreign) REAL(offloadFree)(memory);
}
