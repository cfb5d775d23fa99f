/* Breaks RECORDED-RUNS.
 * A batch loses its last task if C has been cleared behind a record, as DBM does when C grows. */
#include "mutant.h"

enum { other, recorded, cleared };
static __thread int last;

void offloadEventRecord(void* event, void* stream) {
  last = recorded;
  REAL(offloadEventRecord)(event, stream);
}

void offloadMemsetAsync(void* pointer, int value, size_t size, void* stream) {
  last = last == recorded ? cleared : other;
  REAL(offloadMemsetAsync)(pointer, value, size, stream);
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  if (last == cleared) --size;
  last = other;
  REAL_DBM();
}
