/* A mutant defines a few functions with one defect. All others come from libaccord, which it links.
 *
 * Its first line says what its test expects: "Breaks ID." or, for an observed requirement, "Flips ID to yes."
 * or "to no". Before the full stop may come "on the mock's PROFILE", and then "by hanging", "by crashing in
 * FUNCTION" or "by crashing at exit".
 */
#ifndef MUTANT_H
#define MUTANT_H

#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

/* The correct function of that name. */
#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

#define PROCESS_PARAMETERS                                                                                 \
  const int *host_stack, const int *stack, int size, libsmm_acc_data_t type, const void *a, const void *b, \
      void *c, int m, int n, int k, int limit, int one_shape, void *stack_stream, void *c_stream
#define REAL_PROCESS()     \
  REAL(libsmm_acc_process) \
  (host_stack, stack, size, type, a, b, c, m, n, k, limit, one_shape, stack_stream, c_stream)

#define TRANSPOSE_PARAMETERS                                                                          \
  const int *list, int offset, int size, void *data, libsmm_acc_data_t type, int m, int n, int limit, \
      void *stream
#define REAL_TRANSPOSE() REAL(libsmm_acc_transpose)(list, offset, size, data, type, m, n, limit, stream)

#define DBM_PARAMETERS                                                                         \
  void *stream, double alpha, int size, const dbm_task_t *host_tasks, const dbm_task_t *tasks, \
      const double *a, const double *b, double *c
#define REAL_DBM() REAL(dbm_multiply_gpu_launch_kernel)(stream, alpha, size, host_tasks, tasks, a, b, c)

/* Defines the four asynchronous copies and memsets so that they first run a statement, which sees `stream`.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a statement */
#define OFFLOAD_COMMAND_AFTER(name, From, statement)          \
  void name(void* to, From from, size_t size, void* stream) { \
    statement;                                                \
    REAL(name)(to, from, size, stream);                       \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
#define BEFORE_EACH_OFFLOAD_COMMAND(statement)                          \
  OFFLOAD_COMMAND_AFTER(offloadMemcpyAsyncHtoD, const void*, statement) \
  OFFLOAD_COMMAND_AFTER(offloadMemcpyAsyncDtoH, const void*, statement) \
  OFFLOAD_COMMAND_AFTER(offloadMemcpyAsyncDtoD, const void*, statement) \
  OFFLOAD_COMMAND_AFTER(offloadMemsetAsync, int, statement)

int omp_in_parallel(void);
int omp_get_thread_num(void);

/* A stream of the backend's own, which its caller knows nothing about. */
static inline void* offload_side_stream(void) {
  static __thread void* stream;
  if (!stream) REAL(offloadStreamCreate)(&stream);
  return stream;
}

static inline void* acc_side_stream(void) {
  static __thread void* stream;
  if (!stream) REAL(c_dbcsr_acc_stream_create)(&stream, "side", -1);
  return stream;
}

/* Keeps a side stream busy for some milliseconds, as a queue that a whole backend shares often is. */
static inline void* busy(void* offload_stream) {
  enum { size = 16 << 20 };
  static __thread void* memory;
  if (!memory) REAL(offloadMalloc)(&memory, size);
  for (int i = 0; i < 16; ++i) REAL(offloadMemsetAsync)(memory, 0, size, offload_stream);
  return offload_stream;
}

/* A place to remember something about a handle or a pointer. */
static inline void** state_of(const void* key) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static const void* keys[1 << 16];
  static void* states[1 << 16];
  pthread_mutex_lock(&mutex);
  uint16_t slot = (uint16_t)(((uintptr_t)key * 0x9E3779B97F4A7C15U) >> 48);
  while (keys[slot] && keys[slot] != key) ++slot;
  keys[slot] = key;
  pthread_mutex_unlock(&mutex);
  return &states[slot];
}

/* Rewrites doubles on the device, after the stream's earlier work. */
static inline void edit_doubles(const void* device, size_t count, void* acc_stream, double (*edit)(double)) {
  double* values = malloc(count * sizeof(double));
  REAL(c_dbcsr_acc_memcpy_d2h)(device, values, count * sizeof(double), acc_stream);
  REAL(c_dbcsr_acc_stream_sync)(acc_stream);
  for (size_t i = 0; i < count; ++i) values[i] = edit(values[i]);
  REAL(c_dbcsr_acc_memcpy_h2d)(values, (void*)device, count * sizeof(double), acc_stream);
  REAL(c_dbcsr_acc_stream_sync)(acc_stream);
  free(values);
}

/* Launches a changed copy of a batch, and waits for it. */
static inline void launch_edited(void* stream, double alpha, int size, dbm_task_t* edited, const double* a,
                                 const double* b, double* c) {
  void* tasks;
  REAL(offloadMalloc)(&tasks, size * sizeof *edited);
  REAL(offloadMemcpyAsyncHtoD)(tasks, edited, size * sizeof *edited, stream);
  REAL(dbm_multiply_gpu_launch_kernel)(stream, alpha, size, edited, tasks, a, b, c);
  REAL(offloadStreamSynchronize)(stream);
  REAL(offloadFree)(tasks);
}

/* A host copy of device memory, for the caller to free. */
static inline void* fetch(const void* device, size_t size, void* stream) {
  void* host = malloc(size + 1);
  REAL(c_dbcsr_acc_memcpy_d2h)(device, host, size, stream);
  REAL(c_dbcsr_acc_stream_sync)(stream);
  return host;
}

#endif
