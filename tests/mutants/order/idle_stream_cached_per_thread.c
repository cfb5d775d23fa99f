/* Breaks ORDER-ACROSS-THREADS.
 * A thread that has drained a stream takes it as idle until that same thread submits more. */
#include "mutant.h"

static __thread void* drained;

void offloadStreamSynchronize(void* stream) {
  if (stream != drained) REAL(offloadStreamSynchronize)(stream);
  drained = stream;
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  drained = NULL;
  REAL_DBM();
}

BEFORE_EACH_OFFLOAD_COMMAND(drained = NULL)

void offloadStreamWaitEvent(void* stream, void* event) {
  drained = NULL;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamDestroy(void* stream) {
  drained = NULL;
  REAL(offloadStreamDestroy)(stream);
}
