/* Breaks SMM-TRANSPOSE-IN-STREAM-ORDER.
 * A transposition straight behind a stream wait starts without the awaited work. */
#include "mutant.h"

#define NOTE(name, parameters, waiting, ...) \
  int name parameters {                      \
    if (s) *state_of(s) = waiting;           \
    return REAL(name)(__VA_ARGS__);          \
  }
NOTE(c_dbcsr_acc_stream_wait_event, (void* s, void* e), e, s, e)
NOTE(c_dbcsr_acc_memcpy_h2d, (const void* f, void* t, size_t n, void* s), NULL, f, t, n, s)
NOTE(c_dbcsr_acc_memcpy_d2d, (const void* f, void* t, size_t n, void* s), NULL, f, t, n, s)
NOTE(c_dbcsr_acc_memcpy_d2h, (const void* f, void* t, size_t n, void* s), NULL, f, t, n, s)
NOTE(c_dbcsr_acc_memset_zero, (void* p, size_t o, size_t n, void* s), NULL, p, o, n, s)
NOTE(c_dbcsr_acc_stream_sync, (void* s), NULL, s)
NOTE(c_dbcsr_acc_stream_destroy, (void* s), NULL, s)

int libsmm_acc_transpose(TRANSPOSE_PARAMETERS) {
  if (!*state_of(stream)) return REAL_TRANSPOSE();
  stream = acc_side_stream();
  const int status = REAL_TRANSPOSE();
  REAL(c_dbcsr_acc_stream_sync)(stream);
  return status;
}
