/* Breaks ORDER-BY-STREAM-SYNC.
 * A stream synchronize flushes, and waits only for a short while. */
#include "mutant.h"

int c_dbcsr_acc_stream_sync(void* stream) {
  (void)stream;
  usleep(1000);
  return 0;
}
