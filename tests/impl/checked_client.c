/* A caller for accord-mock, with one mistake that the library's pools, staging or polling could hide.
 * Usage: checked_client CASE [mended]. Each case releases all that it makes, unless that is its mistake. */
#include <accord/accord.h>
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <accord/opencl.h>
#include <string.h>

enum { kBytes = 4096 };

static void *first, *second, *event, *a, *b;
static char host[kBytes];
static int mended;

static void order_second_after_first(void) {
  offloadEventRecord(event, first);
  offloadStreamWaitEvent(second, event);
}

static void staged(void) {
  offloadMemcpyAsyncDtoH(host, a, kBytes, first);
  if (mended) order_second_after_first();
  offloadMemcpyAsyncHtoD(b, host, kBytes, second);
}

/* So many commands that the library polls, and learns that the first has ended. */
static void polled(void) {
  offloadMemsetAsync(a, 2, kBytes, first);
  for (int i = 0; i < 3000; ++i) offloadMemsetAsync(b, 0, 8, first);
  if (mended) order_second_after_first();
  offloadMemcpyAsyncDtoH(host, a, kBytes, second);
}

/* Making a stream polls those that were destroyed. */
static void destroyed(void) {
  for (int i = 0; i < 50; ++i) {
    void* brief = NULL;
    offloadStreamCreate(&brief);
    if (i == 0) offloadMemsetAsync(a, 2, kBytes, brief);
    offloadStreamDestroy(brief);
  }
  if (mended) offloadDeviceSynchronize();
  offloadMemcpyAsyncDtoH(host, a, kBytes, second);
}

static void recycled(void) {
  offloadFree(a);
  offloadMalloc(&a, kBytes);
  if (mended) offloadMemsetAsync(a, 0, kBytes, first);
  offloadMemcpyAsyncDtoH(host, a, kBytes, first);
}

/* A product of 1 by 1 blocks, with A and B at the start of `a`, and C at that of `b`. */
static void multiply_into(void* tasks, void* stream) {
  const dbm_task_t task = {1, 1, 1, 0, 0, 0};
  offloadMemcpyAsyncHtoD(tasks, &task, sizeof task, stream);
  offloadStreamSynchronize(stream); /* Only the kernel is left to race. */
  dbm_multiply_gpu_launch_kernel(stream, 1, 1, &task, tasks, a, a, b);
}

/* The recycled buffer has room for the 2 by 2 block, but what was asked for has not. */
static void overrun(void) {
  const int start = (kBytes - 64) / 8 - (mended ? 4 : 2);
  offloadMemcpyHtoD(a, &start, sizeof start);
  offloadFree(b);
  offloadMalloc(&b, kBytes - 64);
  offloadMemset(b, 0, kBytes - 64);
  libsmm_acc_transpose(a, 0, 1, b, dbcsr_type_real_8, 2, 2, 80, first);
}

/* Two streams have their tasks on one page, as DBM's threads do. */
static void tasks(void) {
  dbm_task_t* list = NULL;
  offloadMalloc((void**)&list, 2 * sizeof *list);
  multiply_into(list, first);
  offloadMemsetAsync(list + mended, 0, sizeof *list, second);
  offloadFree(list);
}

static void leak(void) {
  void* kept = NULL;
  offloadFree(a);
  offloadMalloc(&kept, kBytes);
  offloadMalloc(&a, kBytes);
  if (mended) offloadFree(kept);
}

static void free_at_exit(void) {
  offloadFree(a);
  offloadStreamDestroy(second);
}

/* No mistake: it leaves the library with every kind of object of its own. */
static int leave_busy(void) {
  void* pinned = NULL;
  cl_command_queue queue = NULL;
  cl_program program = NULL;
  offloadMemcpyToSymbol(host, host, 8);
  offloadEnsureMallocHeapSize(1 << 16);
  offloadMallocHost(&pinned, 8);
  offloadMemcpyAsyncHtoD(b, pinned, 8, first);
  multiply_into((char*)a + 64, first);
  order_second_after_first();
  offloadEventDestroy(event);
  offloadFreeHost(pinned);
  offloadFree(b);
  const int failed =
      accord_opencl_queue(first, &queue) || accord_opencl_program("kernel void k(void) {}", NULL, &program);
  offloadStreamDestroy(first);
  return failed;
}

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {{"staged", staged},     {"polled", polled},   {"destroyed", destroyed},
               {"recycled", recycled}, {"overrun", overrun}, {"tasks", tasks},
               {"leak", leak}};
  if (argc < 2) return 2;
  mended = argc > 2;
  atexit(free_at_exit); /* It runs after the library's own handler. */
  if (c_dbcsr_acc_stream_create(&first, "panels", -1) || c_dbcsr_acc_stream_create(&second, "results", -1))
    return 1;
  offloadEventCreate(&event);
  offloadMalloc(&a, kBytes);
  offloadMalloc(&b, kBytes);
  offloadMemset(a, 0, kBytes);
  offloadMemset(b, 0, kBytes);
  if (strcmp(argv[1], "busy") == 0) return leave_busy();
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    if (strcmp(argv[1], cases[i].name) == 0) cases[i].run();
  }
  offloadStreamSynchronize(first);
  offloadStreamSynchronize(second);
  offloadEventDestroy(event);
  offloadFree(b);
  offloadStreamDestroy(first);
  return 0;
}
