/* Breaks DEVICE-SYNC-COVERS-OTHER-THREADS.
 * A device synchronize waits for the streams that the calling thread made. */
#include "mutant.h"

static __thread void* streams[256];

static __thread int count;

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  const int code = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  streams[count++ % 256] = *stream;
  return code;
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  (void)stream;
  return 0;
}

int c_dbcsr_acc_device_synchronize(void) {
  for (int i = 0; i < 256 && streams[i]; ++i) REAL(c_dbcsr_acc_stream_sync)(streams[i]);
  return 0;
}
