/* For the tests of --sweep-faults. With an argument, it also deals badly with four failed allocations. */
#include <CL/cl.h>
#include <signal.h>
#include <stdlib.h>

static cl_context context;
/* So that the compiler leaves the loop below one place. */
static volatile int rounds = 3;

static int can_allocate(void) {
  cl_mem memory = clCreateBuffer(context, 0, 4, NULL, NULL);
  if (memory != NULL) clReleaseMemObject(memory);
  return memory != NULL;
}

int main(int argc, char** argv) {
  (void)argv;
  cl_device_id device = NULL;
  if (clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS) return 1;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  if (context == NULL) abort();
  int i = 0;
  do can_allocate();
  while (++i < rounds);
  if (argc > 1) {
    if (!can_allocate()) return 0;
    if (!can_allocate()) raise(SIGSEGV);
    if (!can_allocate()) {
      cl_event never = clCreateUserEvent(context, NULL);
      clWaitForEvents(1, &never);
    }
    if (!can_allocate()) clReleaseContext(context);
  }
  clReleaseContext(context);
  return 0;
}
