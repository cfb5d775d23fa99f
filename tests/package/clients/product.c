#include "product.h"

#include <accord/dbm.h>

double dot_product_on_device(double factor) {
  double values[5] = {1, 2, 3, 4, 0};
  const dbm_task_t task = {.m = 1, .n = 1, .k = 2, .offset_a = 0, .offset_b = 2, .offset_c = 4};
  void* data = NULL;
  void* tasks = NULL;
  offloadStream_t stream = NULL;

  offloadStreamCreate(&stream);
  offloadMalloc(&data, sizeof values);
  offloadMalloc(&tasks, sizeof task);
  offloadMemcpyAsyncHtoD(data, values, sizeof values, stream);
  offloadMemcpyAsyncHtoD(tasks, &task, sizeof task, stream);
  dbm_multiply_gpu_launch_kernel(stream, factor, 1, &task, tasks, data, data, data);
  offloadMemcpyAsyncDtoH(values, data, sizeof values, stream);
  offloadStreamSynchronize(stream);
  offloadFree(tasks);
  offloadFree(data);
  offloadStreamDestroy(stream);
  return values[4];
}
