#include <sys/resource.h>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

class H100 : public OnMock {
 protected:
  static constexpr size_t kWords = 4 * kMiB;

  // The virtual time of an upload and a download of 16 MiB each.
  double both_ways(cl_command_queue up, cl_command_queue down, bool download_is_upload = false) {
    cl_uint* host = pinned(8 * kWords);
    cl_mem input = buffer(4 * kWords);
    cl_mem output = buffer_of(Words(kWords));
    const std::uint64_t start = mock->now_ns();
    upload(up, input, host, kWords);
    if (download_is_upload) {
      upload(down, output, host, kWords);
    } else {
      download(down, output, host + kWords, kWords);
    }
    ok(clFinish(up));
    ok(clFinish(down));
    return static_cast<double>(mock->now_ns() - start);
  }
};

TEST_F(H100, OppositeCopiesOverlapOnlyOnTwoQueues) {
  const double serial = both_ways(queue, queue);
  const std::uint64_t overlap = counter(ACCORD_MOCK_OVERLAP_NS);
  const std::uint64_t uploading = counter(ACCORD_MOCK_UPLOAD_BUSY_NS);
  EXPECT_NEAR(serial, 2 * 4.0 * kWords / 55, 0.05 * serial);
  EXPECT_NEAR(both_ways(queue, new_queue(), true), serial, 0.05 * serial);
  EXPECT_EQ(counter(ACCORD_MOCK_OVERLAP_NS), overlap);
  EXPECT_NEAR(counter(ACCORD_MOCK_UPLOAD_BUSY_NS) - uploading, serial, 0.05 * serial);
  EXPECT_LT(both_ways(queue, new_queue()), 0.6 * serial);
  EXPECT_GT(counter(ACCORD_MOCK_OVERLAP_NS) - overlap, 0.45 * serial);
}

TEST_F(H100, TheDeviceWorksWhileTheHostDoes) {
  fill(queue, buffer(256 * kMiB), 0, 64 * kMiB);
  mock->advance_ns(1'000'000'000);
  const std::uint64_t before = mock->now_ns();
  ok(clFinish(queue));
  EXPECT_LT(mock->now_ns() - before, 1000U);
}

TEST_F(H100, AnOutOfOrderQueueObeysOnlyWaitListsAndBarriers) {
  cl_command_queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem memory = buffer(8);
  cl_event start = gate();
  cl_event held = fill(unordered, memory, 1, 1, {start});
  cl_event free = fill(unordered, memory, 2, 1, {}, 1);
  ok(clWaitForEvents(1, &free));
  EXPECT_EQ(status_of(held), CL_SUBMITTED);
  barrier(unordered);
  ok(clSetUserEventStatus(start, CL_COMPLETE));
  EXPECT_THAT(read(memory, 2, 0, unordered), ElementsAre(1, 2));
}

TEST_F(H100, HugeBuffersCostOnlyWhatIsWritten) {
  const auto peak_kib = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const long before = peak_kib();
  constexpr size_t kWords = 4096 * kMiB;
  cl_mem huge = buffer(4 * kWords);
  fill(queue, huge, 0x5A5A5A5A, kWords - 1);
  EXPECT_THAT(read(huge, 1, kWords - 2), ElementsAre(0x5A5A5A5A));
  EXPECT_LT(peak_kib() - before, 100'000);
}

TEST_F(H100, TakesQueuePropertiesAsAList) {
  const std::vector<cl_queue_properties> list = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue made =
      own(clCreateCommandQueueWithProperties(context, device, list.data(), &error), clReleaseCommandQueue);
  EXPECT_EQ(info<cl_ulong>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES), list[1]);
  EXPECT_EQ(info<cl_context>(clGetCommandQueueInfo, made, CL_QUEUE_CONTEXT), context);
  EXPECT_EQ(clCreateSampler(context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error), nullptr);
  EXPECT_EQ(error, CL_INVALID_OPERATION);
}

using Lazy = OnMock;

TEST_F(Lazy, AMissingWaitGivesStaleData) {
  const OnPurpose races;
  cl_mem memory = buffer_of({1});
  cl_command_queue writer = new_queue();
  fill(writer, memory, 2, 1);
  mock->advance_ns(kHour);
  EXPECT_THAT(read(memory, 1), ElementsAre(1));
}

TEST_F(Lazy, AWriteToAMappingWithoutAnUnmapIsLost) {
  const OnPurpose still_mapped;
  cl_mem memory = buffer_of({1});
  *map(memory, 4) = 2;
  EXPECT_THAT(read(memory, 1), ElementsAre(1));
}

using Eager = OnMock;

TEST_F(Eager, DataMovesAtOnce) {
  const OnPurpose races;
  cl_mem memory = buffer_of({1});
  cl_uint source = 2;
  upload(new_queue(), memory, &source, 1);
  source = 3;
  EXPECT_THAT(read(memory, 1), ElementsAre(2));
}

using Integrated = OnMock;

TEST_F(Integrated, MapsWithoutCopying) {
  cl_mem memory = buffer_of({1});
  const std::uint64_t busy = counter(ACCORD_MOCK_BUSY_NS);
  EXPECT_EQ(keep_mapped(memory, 4, CL_MAP_READ), keep_mapped(memory, 4, CL_MAP_READ));
  EXPECT_EQ(counter(ACCORD_MOCK_BUSY_NS), busy);
  EXPECT_EQ(counter(ACCORD_MOCK_COPY_ENGINES), 1U);
}

using Awkward = OnMock;

TEST_F(Awkward, SubmitsOnlyOnAFlush) {
  cl_event event = nullptr;
  ok(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
  for (int i = 0; i < 50; ++i) ASSERT_EQ(status_of(event), CL_QUEUED);
  ok(clFlush(queue));
  EXPECT_NE(status_of(own(event, clReleaseEvent)), CL_QUEUED);
}

TEST_F(Awkward, StagesABlockingWrite) {
  const OnPurpose races;
  cl_mem memory = buffer_of({1});
  cl_uint source = 2;
  ok(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, 4, &source, 0, nullptr, nullptr));
  source = 3;
  EXPECT_THAT(read(memory, 1, 0, new_queue()), ElementsAre(1));
  EXPECT_THAT(read(memory, 1), ElementsAre(2));
}

TEST_F(Awkward, DoesNotStageASourceThatIsStillToBeFilled) {
  cl_mem target = buffer(4);
  cl_uint between = 0;
  download(queue, buffer_of({7}), &between, 1, {upload(queue, target, &kNew, 1)});
  ok(clEnqueueWriteBuffer(queue, target, CL_TRUE, 0, 4, &between, 0, nullptr, nullptr));
  EXPECT_THAT(read(target, 1), ElementsAre(7));
}

TEST_F(Awkward, ReadsASourceLate) {
  const OnPurpose races;
  cl_mem memory = buffer(4);
  cl_uint source = 2;
  upload(queue, memory, &source, 1);
  source = 3;
  EXPECT_THAT(read(memory, 1), ElementsAre(3));
}

TEST_F(Awkward, RunsOutOfMemoryAtFirstUseAndFailsHugeFills) {
  const auto clear = [this](cl_mem memory, size_t bytes) {
    const cl_uint zero = 0;
    return clEnqueueFillBuffer(queue, memory, &zero, 4, 0, bytes, 0, nullptr, nullptr);
  };
  std::vector<cl_mem> buffers(5);
  for (cl_mem& each : buffers) each = buffer(5120 * kMiB);
  EXPECT_EQ(clear(buffers[0], 2048 * kMiB), CL_OUT_OF_RESOURCES);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(clear(buffers[i], 2048 * kMiB - 4), CL_SUCCESS);
  EXPECT_EQ(clear(buffers[4], 4), CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

using Mi250x = OnMock;

TEST_F(Mi250x, AFlushStallsOnlyABusyQueue) {
  cl_mem memory = buffer(256 * kMiB);
  const auto time_of_ten = [&](bool flushes, bool waits) {
    const std::uint64_t start = mock->now_ns();
    for (int i = 0; i < 10; ++i) {
      ok(clEnqueueFillBuffer(queue, memory, &kNew, 4, 0, 64 * kMiB, 0, nullptr, nullptr));
      if (flushes) ok(clFlush(queue));
      if (waits) ok(clFinish(queue));
    }
    ok(clFinish(queue));
    return static_cast<double>(mock->now_ns() - start);
  };
  EXPECT_NEAR(time_of_ten(true, false) - time_of_ten(false, false), 9 * 10'000, 5'000);
  EXPECT_NEAR(time_of_ten(true, true) - time_of_ten(false, true), 0, 5'000);
}

using Max1550 = OnMock;

TEST_F(Max1550, PinnedMemoryTakesTheDevicesUnlessForcedToTheHost) {
  EXPECT_THAT(text_info(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS),
              HasSubstr("cl_intel_mem_force_host_memory"));
  const std::uint64_t on_device = counter(ACCORD_MOCK_DEVICE_BYTES),
                      on_host = counter(ACCORD_MOCK_HOST_BYTES);
  cl_mem plain = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, kMiB, nullptr, &error);
  cl_mem forced = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR | CL_MEM_FORCE_HOST_MEMORY_INTEL, 2 * kMiB,
                                 nullptr, &error);
  EXPECT_EQ(counter(ACCORD_MOCK_DEVICE_BYTES), on_device + kMiB);
  EXPECT_EQ(counter(ACCORD_MOCK_HOST_BYTES), on_host + 2 * kMiB);
  ok(clReleaseMemObject(plain));
  ok(clReleaseMemObject(forced));
  EXPECT_EQ(counter(ACCORD_MOCK_DEVICE_BYTES), on_device);
  EXPECT_EQ(counter(ACCORD_MOCK_HOST_BYTES), on_host);
}

TEST_F(H100, KnowsNoFlagOfIntels) {
  EXPECT_EQ(clCreateBuffer(context, CL_MEM_FORCE_HOST_MEMORY_INTEL, 4, nullptr, &error), nullptr);
  EXPECT_EQ(error, CL_INVALID_VALUE);
}

using Minimal = OnMock;

TEST_F(Minimal, RejectsDoublesAndWideAtomics) {
  const auto log_of = [this](const char* text) {
    cl_program program = source(text);
    if (clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS) return std::string("built");
    return text_info(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  };
  EXPECT_THAT(log_of("kernel void k(global double* p) { *p = 1; }"), HasSubstr("cl_khr_fp64"));
  EXPECT_THAT(log_of("kernel void k(global long* p) { atom_add(p, 1); }"),
              HasSubstr("cl_khr_int64_base_atomics"));
  EXPECT_EQ(log_of("#ifdef cl_khr_fp64\ndouble f();\n#endif\n"
                   "kernel void k(global int* p) { p[1] = atom_inc(p) + atom_cmpxchg(p, 1, 2); }"),
            "built");
}

TEST_F(Minimal, OffersNothingBeyondItsVersion) {
  EXPECT_THAT(text_info(clGetDeviceInfo, device, CL_DEVICE_VERSION), HasSubstr("OpenCL 1.2"));
  EXPECT_EQ(clSVMAlloc(context, 0, 16, 0), nullptr);
  EXPECT_EQ(clCreateCommandQueueWithProperties(context, device, nullptr, &error), nullptr);
  EXPECT_EQ(clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error), nullptr);
  EXPECT_EQ(error, CL_INVALID_QUEUE_PROPERTIES);
}

TEST_F(Minimal, RunsOutOfMemoryButNotBecauseOfReleasedBuffers) {
  const cl_uint zero = 0;
  for (int i = 0; i < 12; ++i) {
    cl_mem passing = clCreateBuffer(context, 0, 256 * kMiB, nullptr, &error);
    ASSERT_EQ(error, CL_SUCCESS);
    ok(clEnqueueFillBuffer(queue, passing, &zero, 4, 0, 4, 0, nullptr, nullptr));
    ok(clReleaseMemObject(passing));
  }
  for (int i = 0; i < 4; ++i) buffer(256 * kMiB);
  EXPECT_EQ(clCreateBuffer(context, 0, 1, nullptr, &error), nullptr);
  EXPECT_EQ(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

TEST(NoDevice, HasAPlatformAndNothingOnIt) {
  cl_platform_id platform = nullptr;
  cl_uint count = 1;
  ok(clGetPlatformIDs(1, &platform, nullptr));
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0U);
  EXPECT_EQ(accord_mock_find()->device_count(), 0);
}

}  // namespace
}  // namespace accord::mock::test
