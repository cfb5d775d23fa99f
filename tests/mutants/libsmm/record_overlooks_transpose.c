/* Breaks SMM-TRANSPOSE-IN-STREAM-ORDER.
 * A repeated record is dropped if its stream has no new work, and a transposition does not count as work. */
#include "mutant.h"

static __thread void *last_event, *last_stream;
static __thread int transposed;

int c_dbcsr_acc_event_record(void* event, void* stream) {
  if (transposed && event == last_event && stream == last_stream) return 0;
  last_event = event, last_stream = stream, transposed = 0;
  return REAL(c_dbcsr_acc_event_record)(event, stream);
}

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  if (stream == last_stream) transposed = 1;
  return REAL_TRANSPOSE();
}

int libsmm_acc_process(PROCESS_PARAMETERS) {
  last_stream = NULL;
  return REAL_PROCESS();
}

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  if (stream == last_stream) last_stream = NULL;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2h(const void* from, void* to, size_t size, void* stream) {
  if (stream == last_stream) last_stream = NULL;
  return REAL(c_dbcsr_acc_memcpy_d2h)(from, to, size, stream);
}

int c_dbcsr_acc_memcpy_d2d(const void* from, void* to, size_t size, void* stream) {
  if (stream == last_stream) last_stream = NULL;
  return REAL(c_dbcsr_acc_memcpy_d2d)(from, to, size, stream);
}

int c_dbcsr_acc_memset_zero(void* to, size_t offset, size_t size, void* stream) {
  if (stream == last_stream) last_stream = NULL;
  return REAL(c_dbcsr_acc_memset_zero)(to, offset, size, stream);
}

int c_dbcsr_acc_event_destroy(void* event) {
  last_event = NULL;
  return REAL(c_dbcsr_acc_event_destroy)(event);
}
