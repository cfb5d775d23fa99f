/* Sound, but too slow for an ordering check to gather its evidence in a few seconds. */
#include <accord/acc.h>
#include <accord/offload.h>
#include <dlfcn.h>
#include <unistd.h>

#define NEXT(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

void offloadStreamSynchronize(offloadStream_t stream) {
  NEXT(offloadStreamSynchronize)(stream);
  usleep(10000);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  const int status = NEXT(c_dbcsr_acc_stream_sync)(stream);
  usleep(10000);
  return status;
}
