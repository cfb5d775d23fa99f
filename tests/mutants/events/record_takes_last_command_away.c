/* Breaks EVENTS-SHARE-A-POINT.
 * A record takes over the stream's last command, so a second event recorded right behind it is empty. */
#include "mutant.h"

void offloadEventRecord(void* event, void* stream) {
  void* taker = *state_of(stream);
  REAL(offloadEventRecord)(event, taker && taker != event ? offload_side_stream() : stream);
  if (!taker) *state_of(stream) = event;
}

#define COMMAND(name, parameters, ...) \
  void name parameters {               \
    REAL(name)(__VA_ARGS__);           \
    *state_of(s) = NULL;               \
  }
COMMAND(offloadMemcpyAsyncHtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
COMMAND(offloadMemcpyAsyncDtoH, (void* t, const void* f, size_t n, void* s), t, f, n, s)
COMMAND(offloadMemcpyAsyncDtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
COMMAND(offloadMemsetAsync, (void* t, int v, size_t n, void* s), t, v, n, s)
COMMAND(offloadStreamWaitEvent, (void* s, void* e), s, e)

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  REAL_DBM();
  *state_of(stream) = NULL;
}
