/* Breaks STREAM-HANDLES-DISTINCT.
 * A stream with the name and priority of the one made just before it is that same stream. */
#include "mutant.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char last_name[64];
static int last_priority;
static void* last;

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  int status = 0;
  pthread_mutex_lock(&mutex);
  if (last && name && *name && !strcmp(name, last_name) && priority == last_priority)
    *stream = last;
  else
    status = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  last = status ? NULL : *stream, last_priority = priority;
  if (last) *state_of(last) = (void*)((uintptr_t)*state_of(last) + 1);
  snprintf(last_name, sizeof last_name, "%s", name ? name : "");
  pthread_mutex_unlock(&mutex);
  return status;
}

int c_dbcsr_acc_stream_destroy(void* stream) {
  if (!stream) return 0;
  pthread_mutex_lock(&mutex);
  void* users = *state_of(stream) = (void*)((uintptr_t)*state_of(stream) - 1);
  if (!users && stream == last) last = NULL;
  pthread_mutex_unlock(&mutex);
  return users ? 0 : REAL(c_dbcsr_acc_stream_destroy)(stream);
}
