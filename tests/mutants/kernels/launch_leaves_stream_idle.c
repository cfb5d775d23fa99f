/* Breaks KERNEL-COVERED-BY-WAITS.
 * A launch does not mark an idle stream as busy, so the next synchronize returns at once. */
#include "mutant.h"

void offloadStreamSynchronize(void* stream) {
  if (*state_of(stream) == stream) return;
  REAL(offloadStreamSynchronize)(stream);
  *state_of(stream) = state_of(stream);
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (*state_of(stream)) *state_of(stream) = stream;
  REAL_DBM();
}

BEFORE_EACH_OFFLOAD_COMMAND(*state_of(stream) = NULL)

void offloadStreamWaitEvent(void* stream, void* event) {
  *state_of(stream) = NULL;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamDestroy(void* stream) {
  *state_of(stream) = NULL;
  REAL(offloadStreamDestroy)(stream);
}
