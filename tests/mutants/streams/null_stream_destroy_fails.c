/* Breaks STREAM-DESTROY-NULL.
 * A NULL stream is an invalid handle. */
#include "mutant.h"

int c_dbcsr_acc_stream_destroy(void* stream) {
  return stream ? REAL(c_dbcsr_acc_stream_destroy)(stream) : -1;
}
