/* Sound: it frees all that it takes. But it asks for ever new sizes, and glibc's cache of freed blocks keeps
 * seven of each, which mallinfo counts as in use. */
#include <accord/offload.h>
#include <dlfcn.h>
#include <stdlib.h>

#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

enum { CALLS_A_STEP = 32, BLOCKS_A_SIZE = 7, SIZES = 64 };

void offloadEventDestroy(offloadEvent_t event) {
  static size_t calls;
  const size_t step = __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED) / CALLS_A_STEP;
  const size_t count = step % BLOCKS_A_SIZE + 1;
  void* volatile blocks[BLOCKS_A_SIZE];
  for (size_t i = 0; i < count; ++i) blocks[i] = malloc(16 * (SIZES - step / BLOCKS_A_SIZE % SIZES));
  for (size_t i = 0; i < count; ++i) free(blocks[i]);
  NEXT(offloadEventDestroy)(event);
}
