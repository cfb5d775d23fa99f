/* A small program to record: one product on each interface, with a value that must not reach the file. */
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <stdlib.h>

static double one[1] = {271828182};

static void multiply_with_dbm(void) {
  const dbm_task_t task = {1, 1, 1, 0, 0, 0};
  void *stream, *matrices[3], *tasks;
  offloadStreamCreate(&stream);
  offloadMalloc(&tasks, sizeof task);
  offloadMemcpyHtoD(tasks, &task, sizeof task);
  for (int i = 0; i < 3; ++i) {
    offloadMalloc(&matrices[i], sizeof one);
    offloadMemcpyAsyncHtoD(matrices[i], one, sizeof one, stream);
  }
  dbm_multiply_gpu_launch_kernel(stream, one[0], 1, &task, tasks, matrices[0], matrices[1], matrices[2]);
  offloadMemsetAsync(matrices[0], 0x5A, 3, stream);
  offloadStreamDestroy(stream);
}

static int multiply_with_libsmm(void) {
  const int stack[] = {1, 1, 1}, host_stack[] = {1, 1, 1, 1, 1, 1, 1};
  void *stream, *event, *arrays[4];
  int failed =
      c_dbcsr_acc_init() | c_dbcsr_acc_stream_create(&stream, "", -1) | c_dbcsr_acc_event_create(&event);
  for (int i = 0; i < 4; ++i) {
    failed |=
        c_dbcsr_acc_dev_mem_allocate(&arrays[i], 16) | c_dbcsr_acc_memset_zero(arrays[i], 0, 16, stream);
  }
  failed |= c_dbcsr_acc_memcpy_h2d(stack, arrays[3], sizeof stack, stream);
  failed |= libsmm_acc_process(host_stack, arrays[3], 1, dbcsr_type_real_8, arrays[0], arrays[1], arrays[2],
                               1, 1, 1, 80, 1, stream, stream);
  failed |= c_calculate_norms(arrays[2], 1, arrays[0], arrays[3], arrays[1], stream);
  failed |= c_dbcsr_acc_event_record(event, stream);
  for (int done = 0; !done && !failed;) failed = c_dbcsr_acc_event_query(event, &done);
  return failed;
}

int main(int argc, char** argv) {
  multiply_with_dbm();
  if (multiply_with_libsmm() != 0) return 1;
  if (argc > 1 && argv[1][0] == 'a') abort();
  return argc > 1 ? atoi(argv[1]) : 0;
}
