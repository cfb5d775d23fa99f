// Scales a vector of 64 MiB on the device, through 8 MiB of device memory, 16 MiB of host memory and a file.
#include <accord/offload.h>

#include <accord/paged.hpp>
#include <algorithm>

namespace paged = accord::paged;

int main() {
  const char* sources[] = {
      paged::kernel_source(),
      "kernel void scale(ACCORD_OUT(float, x)) { ACCORD_AT(x, get_global_id(0)) *= 3; }"};
  cl_context context;
  cl_int status;
  OFFLOAD_CHECK(accord_opencl_context(&context, nullptr));
  cl_program program = clCreateProgramWithSource(context, 2, sources, nullptr, &status);
  OFFLOAD_CHECK(status);
  OFFLOAD_CHECK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "scale", &status);
  OFFLOAD_CHECK(status);
  offloadStream_t stream;
  cl_command_queue queue;
  offloadStreamCreate(&stream);
  OFFLOAD_CHECK(accord_opencl_queue(stream, &queue));

  const paged::Pool pool({.page_bytes = 1 << 20,
                          .device_bytes = 8 << 20,
                          .host_bytes = 16 << 20,
                          .file_bytes = 64 << 20,
                          .folder = "."});
  paged::Vector<float> x(pool, 16 << 20);
  const size_t step = x.page_size();
  for (size_t at = 0; at < x.size(); at += step) {
    const auto view = x.overwrite({at, step});
    std::fill_n(view.piece(0).data(), step, 7.0f);
  }

  for (size_t at = 0; at < x.size(); at += step) {
    x.prefetch(paged::Tier::device, {at, std::min(3 * step, x.size() - at)});
    {
      const auto view = x.write_on(stream, {at, step});
      view.bind(kernel, 0);
      OFFLOAD_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &step, nullptr, 0, nullptr, nullptr));
    }
    x.write_back({at, step});
  }
  printf("last: %g\n%s", x.read({x.size() - 1})[0], pool.report().c_str());

  clReleaseKernel(kernel);
  clReleaseProgram(program);
  offloadStreamDestroy(stream);
}
