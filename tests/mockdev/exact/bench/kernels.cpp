// mock_kernel_times LAUNCHES: prints, for three kinds of kernel, the least CPU time of a launch in
// milliseconds. It runs on any OpenCL driver, and checks the results.
#include <CL/cl.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

constexpr const char* kSource = R"(
kernel void reduce(global const float* in, global float* out) {
  local float sums[256];
  const int l = get_local_id(0);
  float sum = 0;
  for (int i = get_global_id(0); i < 16 * get_global_size(0); i += get_global_size(0)) sum += in[i];
  sums[l] = sum;
  for (int step = 128; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < step) sums[l] += sums[l + step];
  }
  if (l == 0) out[get_group_id(0)] = sums[0];
}

kernel void multiply(global const float* in, global float* out) {
  local float a[16][16], b[16][16];
  const int n = 128, x = get_local_id(0) % 16, y = get_local_id(0) / 16;
  const int column = get_group_id(0) % 8 * 16 + x, row = get_group_id(0) / 8 * 16 + y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    a[y][x] = in[row * n + start + x];
    b[y][x] = in[n * n + (start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

kernel void functions(global const float* in, global float* out) {
  const float x = in[get_global_id(0)];
  out[get_global_id(0)] = exp(-x) * sin(x) + log(1 + x) + sqrt(x);
})";

struct Case {
  const char* name;
  size_t items;
  float result;
};

void check(bool good, const char* what) {
  if (good) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(argc == 2 && clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS &&
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS,
        "finding a device");
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  const char* source = kSource;
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS, "building");
  std::vector<float> ones(1 << 20, 1);
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * ones.size(), ones.data(), nullptr);
  cl_mem out = clCreateBuffer(context, 0, 4 * ones.size(), nullptr, nullptr);
  for (const Case& each : {Case{"reduce", 1 << 16, 4096}, Case{"multiply", 1 << 14, 128},
                           Case{"functions", 1 << 17, std::exp(-1.F) * std::sin(1.F) + std::log(2.F) + 1}}) {
    cl_kernel kernel = clCreateKernel(program, each.name, nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    const size_t group = 256;
    double least = INFINITY;
    for (int launch = 0; launch < std::atoi(argv[1]); ++launch) {
      const std::clock_t start = std::clock();
      clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &each.items, &group, 0, nullptr, nullptr);
      clFinish(queue);
      least = std::min(least, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    float result = 0;
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, nullptr, nullptr);
    check(std::abs(result - each.result) < 1e-5 * each.result, each.name);
    std::printf("%s %.3f\n", each.name, least);
    clReleaseKernel(kernel);
  }
  clReleaseMemObject(in);
  clReleaseMemObject(out);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}
