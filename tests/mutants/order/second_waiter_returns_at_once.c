/* Breaks ORDER-ACROSS-THREADS.
 * A stream synchronize returns at once while another thread is synchronizing the same stream. */
#include "mutant.h"

int c_dbcsr_acc_stream_sync(void* stream) {
  void** draining = state_of(stream);
  if (!__sync_bool_compare_and_swap(draining, NULL, stream)) return 0;
  const int result = REAL(c_dbcsr_acc_stream_sync)(stream);
  __sync_lock_release(draining);
  return result;
}
