/* Breaks ORDER-ACROSS-THREADS.
 * A thread remembers the event that it last waited for, and only a record of its own makes it forget. */
#include "mutant.h"

static __thread void* finished;
static __thread int finished_at;
static int destroyed;

int c_dbcsr_acc_event_synchronize(void* event) {
  const int now = __atomic_load_n(&destroyed, __ATOMIC_SEQ_CST);
  if (event == finished && now == finished_at) return 0;
  const int result = REAL(c_dbcsr_acc_event_synchronize)(event);
  if (result == 0) finished = event, finished_at = now;
  return result;
}

int c_dbcsr_acc_event_record(void* event, void* stream) {
  if (event == finished) finished = NULL;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int c_dbcsr_acc_event_destroy(void* event) {
  __atomic_add_fetch(&destroyed, 1, __ATOMIC_SEQ_CST);
  return REAL(c_dbcsr_acc_event_destroy)(event);
}
