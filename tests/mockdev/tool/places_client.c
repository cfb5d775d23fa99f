/* Mistakes whose places the tests look for, by the words in the comments. The argument names one. */
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

static cl_context context;
static cl_command_queue queues[3];
static cl_mem buffers[3];
static const int one = 1;

/* An exported neighbour, which a stripped program must not be taken to be in. */
int bystander(void) { return 1; }

__attribute__((always_inline)) static inline void fill(int queue, int buffer) {
  clEnqueueFillBuffer(queues[queue], buffers[buffer], &one, sizeof one, 0, 16, 0, NULL, NULL); /* inlined */
}

static void one_wait_missing(void) {
  fill(0, 0); /* first */
  fill(0, 1);
  fill(0, 2);
  for (int queue = 1; queue < 3; ++queue) {
    fill(queue, 0);
    fill(queue, 1);
    clFinish(queues[queue]);
  }
  fill(1, 2);
}

static void two_waits_missing(void) {
  fill(0, 0);
  fill(1, 0);
  fill(0, 1);
  fill(1, 1);
}

static void free_two_sources(void) {
  int *first = calloc(4, sizeof(int)), *second = calloc(4, sizeof(int));
  clEnqueueWriteBuffer(queues[0], buffers[0], CL_FALSE, 0, 16, first, 0, NULL, NULL);
  clEnqueueWriteBuffer(queues[0], buffers[1], CL_FALSE, 0, 16, second, 0, NULL, NULL);
  free(first);
  free(second);
}

static void download(int queue) {
  static int targets[3][4];
  clEnqueueReadBuffer(queues[queue], buffers[queue], CL_FALSE, 0, 16, targets[queue], 0, NULL, NULL);
}

static void exit_with_downloads(void) {
  download(0);
  download(1);
  exit(0);
}

static void leak_scratch(void) { clCreateBuffer(context, 0, 1024, NULL, NULL); /* scratch */ }

static void leak(void) {
  leak_scratch();
  leak_scratch();
  clCreateUserEvent(context, NULL); /* event */
}

int main(int argc, char** argv) {
  cl_device_id device = NULL;
  if (argc != 2 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS) return 1;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  for (int i = 0; i < 3; ++i) {
    queues[i] = clCreateCommandQueue(context, device, 0, NULL);
    buffers[i] = clCreateBuffer(context, 0, 16, NULL, NULL);
  }
  if (strcmp(argv[1], "one-wait") == 0) one_wait_missing();
  if (strcmp(argv[1], "two-waits") == 0) two_waits_missing();
  if (strcmp(argv[1], "free") == 0) free_two_sources();
  if (strcmp(argv[1], "downloads") == 0) exit_with_downloads();
  if (strcmp(argv[1], "leak") == 0) leak();
  for (int i = 0; i < 3; ++i) {
    clFinish(queues[i]);
    clReleaseCommandQueue(queues[i]);
    clReleaseMemObject(buffers[i]);
  }
  clReleaseContext(context);
  return 0;
}
