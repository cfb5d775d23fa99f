/* Breaks KERNEL-HOST-ARRAY-REUSABLE.
 * A batch of large blocks goes to BLAS only at the next call, and its host tasks are read then. */
#include "mutant.h"

static __thread struct {
  void* stream;
  double alpha;
  int size;
  const dbm_task_t* tasks;
  const double *a, *b;
  double* c;
} late;

static void flush(void) {
  if (late.size)
    launch_edited(late.stream, late.alpha, late.size, (dbm_task_t*)late.tasks, late.a, late.b, late.c);
  late.size = 0;
}

void dbm_multiply_gpu_launch_kernel(DBM_PARAMETERS) {
  flush();
  if (size > 0 && host_tasks->m * host_tasks->n > 80 * 80)
    late = (__typeof__(late)){stream, alpha, size, host_tasks, a, b, c};
  else
    REAL_DBM();
}

#define AFTER_FLUSH(name, parameters, ...) \
  void name parameters {                   \
    flush();                               \
    REAL(name)(__VA_ARGS__);               \
  }
AFTER_FLUSH(offloadMemcpyAsyncHtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemcpyAsyncDtoH, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemcpyAsyncDtoD, (void* t, const void* f, size_t n, void* s), t, f, n, s)
AFTER_FLUSH(offloadMemsetAsync, (void* t, int v, size_t n, void* s), t, v, n, s)
AFTER_FLUSH(offloadMemcpyDtoH, (void* t, const void* f, size_t n), t, f, n)
AFTER_FLUSH(offloadEventRecord, (void* e, void* s), e, s)
AFTER_FLUSH(offloadStreamSynchronize, (void* s), s)
AFTER_FLUSH(offloadDeviceSynchronize, (void), )
AFTER_FLUSH(offloadFree, (void* p), p)
