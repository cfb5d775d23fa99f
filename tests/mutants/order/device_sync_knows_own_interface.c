/* Breaks DEVICE-SYNC-COVERS-BOTH-INTERFACES.
 * ACC's device synchronize waits for ACC's streams, and not for offload streams on the same device. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void* streams[4096];
static int count, unlisted, offload_used;

void offloadStreamCreate(void** stream) {
  offload_used = 1;
  REAL(offloadStreamCreate)(stream);
}

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  const int result = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  pthread_mutex_lock(&mutex);
  if (count == 4096)
    unlisted = 1;
  else if (result == 0)
    streams[count++] = *stream;
  pthread_mutex_unlock(&mutex);
  return result;
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  if (stream && offload_used) REAL(c_dbcsr_acc_stream_sync)(stream);
  pthread_mutex_lock(&mutex);
  for (int i = 0; i < count; ++i)
    if (streams[i] == stream) streams[i] = streams[--count];
  pthread_mutex_unlock(&mutex);
  return REAL(c_dbcsr_acc_stream_destroy)(stream);
}

int c_dbcsr_acc_device_synchronize(void) {
  if (unlisted || !offload_used) return REAL(c_dbcsr_acc_device_synchronize)();
  int result = 0;
  pthread_mutex_lock(&mutex);
  for (int i = 0; i < count && result == 0; ++i) result = REAL(c_dbcsr_acc_stream_sync)(streams[i]);
  pthread_mutex_unlock(&mutex);
  return result;
}
