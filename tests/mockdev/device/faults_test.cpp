#include <bit>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

class AnyFaults : public OnMock {
 protected:
  // One letter for each attempt: x if it failed.
  std::string allocations(const std::vector<size_t>& sizes, cl_mem_flags flags = 0) {
    std::string outcomes;
    for (const size_t size : sizes) {
      cl_mem memory = clCreateBuffer(context, flags, size, nullptr, &error);
      outcomes += memory != nullptr ? '.' : 'x';
      if (memory != nullptr) clReleaseMemObject(memory);
    }
    return outcomes;
  }

  std::string outcomes_of(const char* fault) {
    mock->disarm_faults();
    arm(fault);
    return allocations({8, 8, 4096, 8, 4096, 8});
  }
};

TEST_F(AnyFaults, AreChosenByCountAndSize) {
  EXPECT_EQ(outcomes_of("oom"), "x.....");
  EXPECT_EQ(outcomes_of("oom:nth=3"), "..x...");
  EXPECT_EQ(outcomes_of("oom:nth=3,times=2"), "..xx..");
  EXPECT_EQ(outcomes_of("oom:nth=3,persist"), "..xxxx");
  EXPECT_EQ(mock->faults_fired(), 4U);
  EXPECT_EQ(outcomes_of("oom:min-size=1KiB,nth=2"), "....x.");
  EXPECT_EQ(outcomes_of("clCreateBuffer:max-size=8,persist"), "xx.x.x");
  EXPECT_EQ(outcomes_of("oom:device=1"), "......");
  EXPECT_EQ(outcomes_of("oom:on=pinned"), "......");
  EXPECT_EQ(allocations({8, 8}, CL_MEM_ALLOC_HOST_PTR), "x.");
}

TEST_F(AnyFaults, AProbabilityIsSeeded) {
  const std::vector<size_t> sizes(1000, 8);
  arm("oom:probability=0.25");
  const std::string first = allocations(sizes);
  EXPECT_NEAR(std::count(first.begin(), first.end(), 'x'), 250, 60);
  mock->disarm_faults();
  arm("oom:probability=0.25");
  EXPECT_EQ(allocations(sizes), first);
  mock->disarm_faults();
  arm("oom:probability=0.25,persist");
  EXPECT_EQ(allocations(sizes), std::string(first.find('x'), '.') + std::string(1000 - first.find('x'), 'x'));
}

TEST_F(AnyFaults, ACallFailsWithTheChosenCodeAndIsCounted) {
  const std::uint64_t flushes = mock->calls("clFlush");
  const std::uint64_t all = mock->calls(nullptr);
  arm("clF*:code=CL_OUT_OF_HOST_MEMORY,nth=2");
  EXPECT_EQ(clFinish(queue), CL_SUCCESS);
  EXPECT_EQ(clFlush(queue), CL_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(clFlush(queue), CL_SUCCESS);
  EXPECT_EQ(mock->calls("clFlush"), flushes + 2);
  EXPECT_EQ(mock->calls(nullptr), all + 3);
  EXPECT_EQ(mock->calls("clFlash"), ACCORD_MOCK_UNKNOWN);
}

TEST_F(AnyFaults, LateOutOfMemoryComesAtFirstUse) {
  arm("late-oom");
  cl_mem doomed = buffer(16);
  const cl_uint word = 1;
  EXPECT_EQ(clEnqueueFillBuffer(queue, doomed, &word, 4, 0, 4, 0, nullptr, nullptr),
            CL_MEM_OBJECT_ALLOCATION_FAILURE);
  EXPECT_EQ(clEnqueueFillBuffer(queue, buffer(16), &word, 4, 0, 4, 0, nullptr, nullptr), CL_SUCCESS);
}

TEST_F(AnyFaults, AFailedCommandBreaksItsQueueUntilAWaitReportsIt) {
  cl_mem memory = buffer_of({1, 1, 1});
  arm("command:on=fill,nth=2");
  cl_event good = fill(queue, memory, 2, 1);
  cl_event bad = fill(queue, memory, 3, 1, {}, 1);
  cl_event later = fill(queue, memory, 4, 1, {}, 2);
  cl_event elsewhere = marker(new_queue(), {bad});
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(status_of(good), CL_COMPLETE);
  EXPECT_EQ(status_of(bad), CL_OUT_OF_RESOURCES);
  EXPECT_LT(status_of(later), 0);
  EXPECT_EQ(clWaitForEvents(1, &elsewhere), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_THAT(read(memory, 3), ElementsAre(2, 1, 1));
  EXPECT_EQ(clFinish(queue), CL_SUCCESS);
}

TEST_F(AnyFaults, ABlockingCallReturnsItsCommandsFailure) {
  cl_uint word = 0;
  arm("command:code=CL_OUT_OF_HOST_MEMORY");
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer_of({1}), CL_TRUE, 0, 4, &word, 0, nullptr, nullptr),
            CL_OUT_OF_HOST_MEMORY);
}

TEST_F(AnyFaults, ABitFlipChangesExactlyOneBit) {
  const Words zeros(256);
  cl_mem memory = buffer(1024);
  arm("bit-flip:on=upload");
  upload(queue, memory, zeros.data(), 256);
  int bits = 0;
  for (const cl_uint word : read(memory, 256)) bits += std::popcount(word);
  EXPECT_EQ(bits, 1);
}

TEST_F(AnyFaults, ABuildFailsOrIsSlow) {
  cl_program program = source("kernel void k() {}");
  arm("build");
  arm("slow-build:delay=1h");
  const std::uint64_t start = mock->now_ns();
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_GE(mock->now_ns() - start, kHour);
  EXPECT_THAT(text_info(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG), HasSubstr("injected"));
}

TEST_F(AnyFaults, TheControlTableRefusesBadInput) {
  std::string reason(100, '\0');
  EXPECT_EQ(mock->arm_fault("omo", reason.data(), reason.size()), -1);
  EXPECT_THAT(reason, HasSubstr("\"oom\""));
  EXPECT_EQ(mock->arm_fault(nullptr, nullptr, 0), -1);
  for (int i = 0; i < 64; ++i) arm("oom");
  EXPECT_EQ(mock->arm_fault("oom", nullptr, 0), -1);
  EXPECT_EQ(mock->counter(mock->device_count(), ACCORD_MOCK_QUEUES), ACCORD_MOCK_UNKNOWN);
  EXPECT_EQ(mock->counter(0, static_cast<accord_mock_counter>(31)), ACCORD_MOCK_UNKNOWN);
}

using TwoGpus = OnMock;

TEST_F(TwoGpus, ShareAContextAndCountApart) {
  std::vector<cl_device_id> devices(2);
  ok(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices.data(), nullptr));
  context =
      own(clCreateContextFromType(nullptr, CL_DEVICE_TYPE_GPU, nullptr, nullptr, &error), clReleaseContext);
  cl_command_queue first = new_queue();
  device = devices[1];
  cl_command_queue second = new_queue();
  cl_mem memory = buffer(4);
  barrier(first, {fill(second, memory, 6, 1)});
  EXPECT_THAT(read(memory, 1, 0, first), ElementsAre(6));
  EXPECT_EQ(mock->counter(1, ACCORD_MOCK_QUEUES), 1U);
  EXPECT_EQ(mock->counter(1, ACCORD_MOCK_COMMANDS), 1U);
}

// The last to use device 1.
TEST_F(TwoGpus, ALostDeviceStaysLostAndSparesTheOther) {
  Rig second(1);
  cl_mem memory = second.buffer(4);
  arm("device-lost:device=1,nth=2");
  cl_event pending = second.fill(second.queue, memory, 1, 1, {second.marker(second.queue)});
  EXPECT_EQ(clWaitForEvents(1, &pending), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  mock->disarm_faults();
  EXPECT_EQ(clFinish(second.queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clFinish(second.queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clEnqueueBarrier(second.queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clCreateBuffer(second.context, 0, 4, nullptr, &error), nullptr);
  EXPECT_EQ(clCreateContext(nullptr, 1, &second.device, nullptr, nullptr, &error), nullptr);
  EXPECT_EQ(error, CL_DEVICE_NOT_AVAILABLE);
  EXPECT_FALSE(info<cl_bool>(clGetDeviceInfo, second.device, CL_DEVICE_AVAILABLE));
  EXPECT_THAT(read(buffer_of({5}), 1), ElementsAre(5));
}

}  // namespace
}  // namespace accord::mock::test
