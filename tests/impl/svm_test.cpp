// ACCORD_SVM=1: device pointers that the caller's own kernels take as they are.
#include <accord/opencl.h>

#include "helpers.hpp"

// OpenCL 2.0's, which the headers leave out here.
extern "C" cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* address);

namespace accord::test {
namespace {

void enqueue_doubling(void* stream, const int* from, int* to, size_t count) {
  const char* const source =
      "kernel void run(global const int* from, global int* to) { to[get_global_id(0)] = 2 * "
      "from[get_global_id(0)]; }";
  cl_program program = nullptr;
  cl_command_queue queue = nullptr;
  ASSERT_EQ(accord_opencl_program(source, nullptr, &program), 0);
  ASSERT_EQ(accord_opencl_queue(stream, &queue), 0);
  cl_kernel kernel = clCreateKernel(program, "run", nullptr);
  EXPECT_EQ(clSetKernelArgSVMPointer(kernel, 0, from), CL_SUCCESS);
  EXPECT_EQ(clSetKernelArgSVMPointer(kernel, 1, to), CL_SUCCESS);
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr),
            CL_SUCCESS);
  clReleaseKernel(kernel);
}

TEST(Svm, KernelTakesInteriorPointersAndSeesEveryCopy) {
  const Stream stream;
  const DeviceArray<int> from({1, 2, 3, 4}), to({0, 0, 0, 0});
  enqueue_doubling(stream, from.get() + 1, to.get() + 2, 2);
  EXPECT_THAT(to.read(), testing::ElementsAre(0, 0, 4, 6));
  EXPECT_EQ(c_dbcsr_acc_memcpy_d2d(to.get() + 2, from.get(), 2 * sizeof(int), stream), 0);
  enqueue_doubling(stream, from.get(), to.get(), 3);
  EXPECT_THAT(to.read(), testing::ElementsAre(8, 12, 6, 6));
}

TEST(Svm, FreeWaitsForTheCallersKernel) {
  constexpr size_t kCount = 1 << 20;
  const Stream stream;
  const DeviceArray<int> to(std::vector<int>(kCount, 0));
  {
    const DeviceArray<int> from(std::vector<int>(kCount, 21));
    enqueue_doubling(stream, from.get(), to.get(), kCount);
  }
  const Stream other;
  void* recycled = nullptr;
  ASSERT_EQ(c_dbcsr_acc_dev_mem_allocate(&recycled, kCount * sizeof(int)), 0);
  EXPECT_EQ(c_dbcsr_acc_memset_zero(recycled, 0, kCount * sizeof(int), other), 0);
  EXPECT_EQ(c_dbcsr_acc_stream_sync(other), 0);
  EXPECT_EQ(c_dbcsr_acc_dev_mem_deallocate(recycled), 0);
  EXPECT_THAT(to.read(), testing::Each(42));
}

TEST(Svm, AnAddressIsStillNoHostMemory) {
  const DeviceArray<int> data({1, 2});
  EXPECT_THAT(failure(c_dbcsr_acc_memcpy_h2d(data.get() + 1, data.get(), sizeof(int), nullptr)),
              HasSubstr("is a device pointer"));
}

TEST(WithoutSvm, AnAllocationNamesTheCause) {
  void* memory = nullptr;
  EXPECT_THAT(failure(c_dbcsr_acc_dev_mem_allocate(&memory, 8)), HasSubstr("has no shared virtual memory"));
}

}  // namespace
}  // namespace accord::test
