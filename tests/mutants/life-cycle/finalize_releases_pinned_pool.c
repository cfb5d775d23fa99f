/* Breaks OFFLOAD-SURVIVES-FINALIZE.
 * ACC's finalize discards the pages of all pinned memory, that of the offload interface included. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct block {
  void* start;
  size_t size;
  struct block* next;
} * blocks;

void offloadMallocHost(void** p, size_t size) {
  REAL(offloadMallocHost)(p, size);
  struct block* block = malloc(sizeof *block);
  pthread_mutex_lock(&mutex);
  *block = (struct block){*p, size, blocks};
  blocks = block;
  pthread_mutex_unlock(&mutex);
}

void offloadFreeHost(void* p) {
  pthread_mutex_lock(&mutex);
  struct block** link = &blocks;
  while (*link && (*link)->start != p) link = &(*link)->next;
  struct block* block = *link;
  if (block) *link = block->next;
  pthread_mutex_unlock(&mutex);
  free(block);
  REAL(offloadFreeHost)(p);
}

int c_dbcsr_acc_finalize(void) {
  for (struct block* block = blocks; block; block = block->next)
    if (block->size) memset(block->start, 0, block->size);
  return REAL(c_dbcsr_acc_finalize)();
}
