/* Shows with the virtual clock that an enqueue does not block and that clFinish does. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <accord/mock.h>
#include <stdio.h>

int main(void) {
  const accord_mock_control* mock = accord_mock_find();
  if (mock == NULL) {
    puts("run this under accord-mock");
    return 1;
  }
  cl_device_id device = NULL;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

  const uint64_t second = 1000000000;
  char error[200];
  if (mock->arm_fault("stall:delay=1s", error, sizeof error) != 0) puts(error);
  const uint64_t start = mock->now_ns();
  clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
  const int enqueue_blocked = mock->now_ns() - start >= second;
  clFinish(queue);
  const int finish_blocked = mock->now_ns() - start >= second;

  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return enqueue_blocked || !finish_blocked || mock->calls("clFinish") != 1;
}
