/* Breaks KERNEL-COVERED-BY-WAITS.
 * A launch does not mark an idle stream as busy, so the next synchronize returns at once. */
#include "mutant.h"

void offloadStreamSynchronize(void* stream) {
  if (*note_on(stream) == stream) return;
  REAL(offloadStreamSynchronize)(stream);
  *note_on(stream) = note_on(stream);
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (*note_on(stream)) *note_on(stream) = stream;
  REAL_DBM();
}

BEFORE_EACH_OFFLOAD_COMMAND(*note_on(stream) = NULL)

void offloadStreamWaitEvent(void* stream, void* event) {
  *note_on(stream) = NULL;
  REAL(offloadStreamWaitEvent)(stream, event);
}

void offloadStreamDestroy(void* stream) {
  *note_on(stream) = NULL;
  REAL(offloadStreamDestroy)(stream);
}
