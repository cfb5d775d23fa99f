/* Breaks CLEAR-ERRORS-IS-HARMLESS.
 * Clearing errors discards the queue, as if it had failed. */
#include "mutant.h"

static void* last_stream;

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  last_stream = stream;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}

void c_dbcsr_acc_clear_errors(void) { REAL(c_dbcsr_acc_stream_destroy)(last_stream); }
