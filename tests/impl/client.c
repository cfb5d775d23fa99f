/* A C99 caller for the tests that need a process of their own. It multiplies 2 by 3, and then
 *   wait          checks the result
 *   leave         exits with enough products queued to start a background compile
 *   two-devices   checks the result after a visit to device 1
 * It does not multiply for
 *   parts         prints where grids and plane waves run
 *   priorities    prints the range of priorities, and makes streams of priority -1 to 4 */
#include <accord/accord.h>
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <string.h>

static int visit_second_device(void* memory_on_first) {
  void* stream = NULL;
  if (c_dbcsr_acc_set_active_device(1) != 0 || c_dbcsr_acc_stream_create(&stream, "second", -1) != 0)
    return 1;
  if (c_dbcsr_acc_memset_zero(memory_on_first, 0, 8, stream) >= 0) return 1;
  return c_dbcsr_acc_set_active_device(0);
}

static int try_priorities(void) {
  int least = -1, greatest = -1, failed = c_dbcsr_acc_stream_priority_range(&least, &greatest);
  fprintf(stderr, "range %d to %d\n", least, greatest);
  for (int priority = -1; priority <= 4; ++priority) {
    void* stream = NULL;
    failed = failed || c_dbcsr_acc_stream_create(&stream, "", priority) || c_dbcsr_acc_stream_destroy(stream);
  }
  return failed;
}

int main(int argc, char** argv) {
  if (argc != 2) return libsmm_acc_is_thread_safe();
  if (strcmp(argv[1], "parts") == 0)
    return printf("%d %d\n", accord_offloads("grid"), accord_offloads("pw")) < 0;
  if (strcmp(argv[1], "priorities") == 0) return try_priorities();
  const int leave = strcmp(argv[1], "leave") == 0;
  const int count = leave ? 1000001 : 1;
  double values[3] = {2, 3, 0};
  void *data = NULL, *tasks = NULL, *host_tasks = NULL;
  offloadStream_t stream = NULL;
  offloadStreamCreate(&stream);
  offloadMalloc(&data, sizeof values);
  offloadMalloc(&tasks, count * sizeof(dbm_task_t));
  offloadMallocHost(&host_tasks, count * sizeof(dbm_task_t));
  for (int i = 0; i < count; ++i) ((dbm_task_t*)host_tasks)[i] = (dbm_task_t){1, 1, 1, 0, 1, 2};
  offloadMemcpyAsyncHtoD(data, values, sizeof values, stream);
  offloadMemcpyAsyncHtoD(tasks, host_tasks, count * sizeof(dbm_task_t), stream);
  if (strcmp(argv[1], "two-devices") == 0 && visit_second_device(data) != 0) return 1;
  dbm_multiply_gpu_launch_kernel(stream, 1.0, count, host_tasks, tasks, data, data, data);
  if (leave) return 0;
  offloadEvent_t event = NULL;
  offloadEventCreate(&event);
  offloadEventRecord(event, stream);
  while (!offloadEventQuery(event)) continue;
  offloadMemcpyDtoH(values, data, sizeof values);
  return values[2] == 6 ? 0 : 1;
}
