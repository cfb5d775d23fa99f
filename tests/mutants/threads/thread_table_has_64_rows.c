/* Breaks THREADS-UNLIMITED.
 * Streams are kept in a table with a row for each thread number, and threads from 64 up get none. */
#include "mutant.h"

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  if (omp_get_thread_num() >= 64) return -1;
  return REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
}
