/* The first four functions that a porter might write. */
#include <accord/offload.h>

void offloadMalloc(void** memory, size_t size) { *memory = malloc(size + 1); }
void offloadFree(void* memory) { free(memory); }
void offloadMallocHost(void** memory, size_t size) { *memory = malloc(size + 1); }
void offloadFreeHost(void* memory) { free(memory); }
