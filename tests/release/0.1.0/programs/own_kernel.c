/* Runs a kernel of the program's own between an upload and a download of the offload runtime. */
#include <accord/offload.h>
#include <accord/opencl.h>

static const char* source =
    "kernel void scale(global float* buffer, ulong offset) {\n"
    "  global float* values = buffer + offset / sizeof(float);\n"
    "  values[get_global_id(0)] *= 10;\n"
    "}\n";

int main(void) {
  float values[4] = {1, 2, 3, 4};
  offloadStream_t stream;
  void* device_values;
  offloadStreamCreate(&stream);
  offloadMalloc(&device_values, sizeof values);
  offloadMemcpyAsyncHtoD(device_values, values, sizeof values, stream);

  cl_context context;
  cl_int status;
  OFFLOAD_CHECK(accord_opencl_context(&context, NULL));
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  OFFLOAD_CHECK(status);
  OFFLOAD_CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "scale", &status);
  OFFLOAD_CHECK(status);

  /* A device pointer reaches a kernel as a buffer and an offset. This one points to the third value. */
  cl_mem buffer;
  size_t offset;
  OFFLOAD_CHECK(accord_opencl_buffer((float*)device_values + 2, &buffer, &offset));
  const cl_ulong kernel_offset = offset;
  OFFLOAD_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  OFFLOAD_CHECK(clSetKernelArg(kernel, 1, sizeof kernel_offset, &kernel_offset));

  cl_command_queue queue;
  const size_t items = 2;
  OFFLOAD_CHECK(accord_opencl_queue(stream, &queue));
  OFFLOAD_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));

  offloadMemcpyAsyncDtoH(values, device_values, sizeof values, stream);
  offloadStreamSynchronize(stream);
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);

  clReleaseKernel(kernel);
  clReleaseProgram(program);
  offloadFree(device_values);
  offloadStreamDestroy(stream);
  return 0;
}
