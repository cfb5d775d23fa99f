/* Breaks THREADS-SHARE-A-STREAM.
 * The arguments of a copy are kept in the stream object, with no lock. */
#include "mutant.h"

int c_dbcsr_acc_memcpy_h2d(const void* from, void* to, size_t size, void* stream) {
  void* volatile* target = state_of(stream);
  *target = to;
  usleep(1);
  to = *target;
  return REAL(c_dbcsr_acc_memcpy_h2d)(from, to, size, stream);
}
