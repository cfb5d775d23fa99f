/* A device with one thread, which a busy host runs late. A caller that waits before that thread has begun on
 * the device copies does them itself, and another stream's tiny download gets its turn only from a caller
 * that waits. It serves one caller at a time. */
#include <accord/offload.h>
#include <dlfcn.h>
#include <time.h>

#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

enum { kTiny = 64, kLateMicroseconds = 3000 };

static offloadStream_t copying;
static long long copying_since;
static struct {
  void* to;
  const void* from;
  size_t size;
  offloadStream_t stream;
} tiny;

static long long microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static void start_tiny_download(void) {
  if (tiny.stream) NEXT(offloadMemcpyAsyncDtoH)(tiny.to, tiny.from, tiny.size, tiny.stream);
  tiny.stream = NULL;
}

void offloadMemcpyAsyncDtoD(void* to, const void* from, size_t size, offloadStream_t stream) {
  NEXT(offloadMemcpyAsyncDtoD)(to, from, size, stream);
  copying = stream, copying_since = microseconds();
}

void offloadMemcpyAsyncDtoH(void* to, const void* from, size_t size, offloadStream_t stream) {
  if (size > kTiny || stream == copying) {
    NEXT(offloadMemcpyAsyncDtoH)(to, from, size, stream);
    return;
  }
  start_tiny_download();
  tiny.to = to, tiny.from = from, tiny.size = size, tiny.stream = stream;
}

void offloadStreamSynchronize(offloadStream_t stream) {
  const int is_early = copying && microseconds() - copying_since < kLateMicroseconds;
  if (stream == tiny.stream) start_tiny_download();
  NEXT(offloadStreamSynchronize)(stream);
  if (is_early) NEXT(offloadStreamSynchronize)(copying);
  if (is_early || stream == copying) copying = NULL;
}
