/* Doubles an array on the GPU, in smaller and smaller pieces if memory is short. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { count = 1 << 18 };
static int data[count];

static cl_int scale_piece(cl_context context, cl_command_queue queue, cl_kernel kernel, int* piece,
                          size_t n) {
  const size_t bytes = n * sizeof *piece;
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  if (status != CL_SUCCESS) return status;
  status = clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, bytes, piece, 0, NULL, NULL);
  if (status == CL_SUCCESS) status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  if (status == CL_SUCCESS) status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL);
  if (status == CL_SUCCESS)
    status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, piece, 0, NULL, NULL);
  clReleaseMemObject(buffer);
  return status;
}

int main(void) {
  const char* source = "kernel void scale(global int* x) { x[get_global_id(0)] *= 2; }";
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS) {
    puts("no GPU");
    return 1;
  }
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  cl_int status = clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "scale", NULL);

  for (int i = 0; i < count; ++i) data[i] = i;
  size_t piece = count;
  for (size_t done = 0; done < count && status == CL_SUCCESS;) {
    status = scale_piece(context, queue, kernel, data + done, piece);
    const int short_of_memory =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_INVALID_BUFFER_SIZE;
    if (status == CL_SUCCESS) {
      done += piece;
    } else if (short_of_memory && piece > 1024) {
      piece /= 2;
      status = CL_SUCCESS;
    }
  }
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += data[i] != 2 * i;
  printf("pieces of %zu, status %d, %d wrong\n", piece, status, wrong);

  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return status != CL_SUCCESS || wrong != 0;
}
