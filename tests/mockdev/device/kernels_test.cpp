#include <pthread.h>

#include <array>
#include <cfenv>
#include <csignal>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

using AnyKernels = OnMock;
using Programs = OnMock;

constexpr const char* kDoubling = "kernel void k(global uint* p) { p[get_global_id(0)] *= 2; }";

TEST_F(AnyKernels, RunWithTheArgumentsThatTheyHadWhenEnqueued) {
  cl_kernel k = kernel(R"(
    kernel void k(global uint* out, constant uint* in, local uint* shared, uint add, global uint* none) {
      shared[get_local_id(0)] = in[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = shared[1 - get_local_id(0)] + add + (none != 0);
    })");
  const std::array<cl_mem, 2> buffers = {buffer(16), buffer_of(counting(4))};
  const size_t two = 2;
  ok(clSetKernelArg(k, 0, sizeof(cl_mem), buffers.data()));
  ok(clSetKernelArg(k, 1, sizeof(cl_mem), &buffers[1]));
  ok(clSetKernelArg(k, 2, 8, nullptr));
  ok(clSetKernelArg(k, 4, sizeof(cl_mem), nullptr));
  EXPECT_EQ(clEnqueueTask(queue, k, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);
  EXPECT_EQ(clSetKernelArg(k, 3, sizeof two, &two), CL_INVALID_ARG_SIZE);
  for (const size_t offset : {0, 2}) {
    const cl_uint add = 10 + 5 * offset;
    ok(clSetKernelArg(k, 3, sizeof add, &add));
    ok(clEnqueueNDRangeKernel(queue, k, 1, &offset, &two, &two, 0, nullptr, nullptr));
  }
  EXPECT_THAT(read(buffers[0], 4), ElementsAre(12, 11, 24, 23));

  const size_t three = 3;
  const size_t too_many = 2 * info<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, k, 1, nullptr, &three, &two, 0, nullptr, nullptr),
            CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(clEnqueueNDRangeKernel(queue, k, 1, nullptr, &too_many, &too_many, 0, nullptr, nullptr),
            CL_INVALID_WORK_ITEM_SIZE);
  ok(clSetKernelArg(k, 2, info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) + 4, nullptr));
  EXPECT_EQ(clEnqueueTask(queue, k, 0, nullptr, nullptr), CL_OUT_OF_RESOURCES);
}

TEST_F(Programs, ABinaryLoadsAgainAndADamagedOneDoesNot) {
  auto* original = info<cl_program>(clGetKernelInfo, kernel(kDoubling), CL_KERNEL_PROGRAM);
  const auto size = info<size_t>(clGetProgramInfo, original, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  ok(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  for (size_t cut = 1; cut < size; ++cut) {
    ASSERT_EQ(clCreateProgramWithBinary(context, 1, &device, &cut, &bytes, nullptr, &error), nullptr);
    ASSERT_EQ(error, CL_INVALID_BINARY);
  }
  cl_program loaded =
      own(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &error), clReleaseProgram);
  ok(clBuildProgram(loaded, 0, nullptr, "", nullptr, nullptr));
  EXPECT_EQ(text_info(clGetProgramInfo, loaded, CL_PROGRAM_KERNEL_NAMES), "k");
  cl_mem memory = buffer_of({1, 2});
  launch(queue, kernel(loaded), {memory}, 2);
  EXPECT_THAT(read(memory, 2), ElementsAre(2, 4));
}

TEST_F(Programs, CompileWithHeadersAndLinkThroughALibrary) {
  cl_program header = source("uint seven(void);");
  const char* name = "seven.h";
  cl_program callee = source("uint seven(void) { return 7; }");
  cl_program caller = source("#include \"seven.h\"\nkernel void k(global uint* p) { *p = seven(); }");
  ok(clCompileProgram(callee, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  ok(clCompileProgram(caller, 0, nullptr, "", 1, &header, &name, nullptr, nullptr));
  const auto link = [&](const std::vector<cl_program>& inputs, const char* options) {
    return own(
        clLinkProgram(context, 0, nullptr, options, inputs.size(), inputs.data(), nullptr, nullptr, &error),
        clReleaseProgram);
  };
  cl_mem memory = buffer(4);
  launch(queue, kernel(link({caller, link({callee}, "-create-library")}, "")), {memory}, 1);
  EXPECT_THAT(read(memory, 1), ElementsAre(7));
}

TEST_F(Programs, ABuildErrorNamesTheProgramsOwnLine) {
  cl_program program = source("kernel void k() {\n  nonsense;\n}");
  bool notified = false;
  EXPECT_EQ(clBuildProgram(
                program, 0, nullptr, "", [](cl_program, void* flag) { *static_cast<bool*>(flag) = true; },
                &notified),
            CL_BUILD_PROGRAM_FAILURE);
  EXPECT_TRUE(notified);
  EXPECT_EQ(info<cl_int>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  EXPECT_THAT(text_info(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG), HasSubstr(":2:3"));
  EXPECT_EQ(clCreateKernel(program, "k", &error), nullptr);
  EXPECT_EQ(error, CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST_F(Programs, DescribeTheirKernels) {
  cl_kernel k =
      kernel("kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global const int* in) {}",
             "-cl-kernel-arg-info");
  EXPECT_EQ(text_info(clGetKernelInfo, k, CL_KERNEL_FUNCTION_NAME), "k");
  EXPECT_EQ(text_info(clGetKernelArgInfo, k, 0, CL_KERNEL_ARG_NAME), "in");
  EXPECT_EQ(text_info(clGetKernelArgInfo, k, 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
  EXPECT_THAT(
      (info<std::array<size_t, 3>>(clGetKernelWorkGroupInfo, k, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
      ElementsAre(2, 1, 1));
  ok(clSetKernelArg(k, 0, sizeof(cl_mem), nullptr));
  EXPECT_EQ(clEnqueueTask(queue, own(clCloneKernel(k, &error), clReleaseKernel), 0, nullptr, nullptr),
            CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(clBuildProgram(info<cl_program>(clGetKernelInfo, k, CL_KERNEL_PROGRAM), 0, nullptr, "", nullptr,
                           nullptr),
            CL_INVALID_OPERATION);
}

TEST_F(Programs, LeaveSignalHandlersAndFloatingPointStateAlone) {
  cl_mem memory = buffer_of({0, 0x3F800000});
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO);
  launch(queue, kernel("kernel void k(global float* p) { p[0] = p[1] / p[0]; }"), {memory}, 1);
  EXPECT_THAT(read(memory, 1), ElementsAre(0x7F800000));
  EXPECT_EQ(fedisableexcept(FE_ALL_EXCEPT) & FE_DIVBYZERO, FE_DIVBYZERO);
  for (const int number : {SIGINT, SIGTERM, SIGUSR2, SIGXCPU}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    EXPECT_TRUE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) << number;
  }
}

TEST_F(Programs, RunFromAThreadWithASmallStack) {
  cl_mem memory = buffer_of({3});
  launch(queue, kernel(R"(
    kernel void k(global uint* p) {
      volatile uint large[1 << 18];
      for (uint i = 0; i < 1 << 18; ++i) large[i] = i * *p;
      *p = large[5];
    })"),
         {memory}, 1);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  pthread_t thread;
  const auto finish = [](void* on) -> void* {
    clFinish(static_cast<cl_command_queue>(on));
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, finish, queue), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_THAT(read(memory, 1), ElementsAre(15));
}

TEST_F(Programs, WorkOnSharedVirtualMemory) {
  auto* shared = static_cast<cl_uint*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 16, 0));
  ASSERT_NE(shared, nullptr);
  const Words data = counting(3);
  const cl_uint nine = 9;
  const size_t two = 2;
  cl_kernel k = kernel(kDoubling);
  ok(clEnqueueSVMMemcpy(queue, CL_FALSE, shared, data.data(), 12, 0, nullptr, nullptr));
  ok(clEnqueueSVMMemFill(queue, shared + 3, &nine, 4, 4, 0, nullptr, nullptr));
  ok(clSetKernelArgSVMPointer(k, 0, shared + 1));
  ok(clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, &shared));
  const void* whole = shared;
  ok(clEnqueueSVMMigrateMem(queue, 1, &whole, nullptr, 0, 0, nullptr, nullptr));
  ok(clEnqueueNDRangeKernel(queue, k, 1, nullptr, &two, nullptr, 0, nullptr, nullptr));
  ok(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 16, 0, nullptr, nullptr));
  EXPECT_THAT(Words(shared, shared + 4), ElementsAre(1, 4, 6, 9));
  ok(clEnqueueSVMUnmap(queue, shared, 0, nullptr, nullptr));
  void* leaving = shared;
  ok(clEnqueueSVMFree(queue, 1, &leaving, nullptr, nullptr, 0, nullptr, nullptr));
  ok(clFinish(queue));
  EXPECT_EQ(*shared, kFreed);
  EXPECT_EQ(clEnqueueTask(queue, k, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 16, 0), nullptr);
}

TEST_F(Programs, ABufferFitsTheSvmThatItWraps) {
  auto* shared = static_cast<char*>(clSVMAlloc(context, 0, 1024, 0));
  for (const size_t offset : {0, 128}) {
    EXPECT_EQ(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 1025 - offset, shared + offset, &error), nullptr);
    EXPECT_EQ(error, CL_INVALID_BUFFER_SIZE);
    ok(clReleaseMemObject(
        clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 1024 - offset, shared + offset, &error)));
  }
  clSVMFree(context, shared);
}

TEST_F(Programs, AListOfSvmPointersMayBeEmptyOrHoldNull) {
  cl_kernel k = kernel(kDoubling);
  void* gone = clSVMAlloc(context, 0, 16, 0);
  ok(clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof gone, &gone));
  clSVMFree(context, gone);
  ok(clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr));
  cl_mem memory = buffer_of({1});
  launch(queue, k, {memory}, 1);
  const void* null = nullptr;
  ok(clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof null, &null));
  launch(queue, k, {memory}, 1);
  EXPECT_THAT(read(memory, 1), ElementsAre(4));
  EXPECT_EQ(clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof null, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, 0, nullptr), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace accord::mock::test
