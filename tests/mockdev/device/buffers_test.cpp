#include <array>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

using AnyBuffers = OnMock;

TEST_F(AnyBuffers, NewMemoryIsPoisonedWhetherSmallOrLarge) {
  const OnPurpose reads_unwritten;
  EXPECT_THAT(read(buffer(64), 16), Each(kNew));
  EXPECT_THAT(read(buffer(64 * kMiB), 16, 16 * kMiB - 16), Each(kNew));
}

TEST_F(AnyBuffers, FreedPinnedMemoryIsPoisoned) {
  for (const size_t bytes : {size_t{64}, 2 * kMiB}) {
    cl_mem memory = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr);
    cl_uint* host = map(memory, bytes);
    host[3] = 1;
    ok(clEnqueueUnmapMemObject(queue, memory, host, 0, nullptr, nullptr));
    ok(clFinish(queue));
    ok(clReleaseMemObject(memory));
    EXPECT_EQ(host[3], kFreed);
  }
}

TEST_F(AnyBuffers, DataGoesUpAcrossAndDown) {
  const Words data = counting(1000);
  cl_mem first = buffer(4000);
  cl_mem second = buffer(4000);
  upload(queue, first, data.data(), 1000);
  fill(queue, first, 0, 2, {}, 1);
  copy(queue, first, second, 1000);
  EXPECT_THAT(read(second, 4), ElementsAre(1, 0, 0, 4));
  EXPECT_THAT(read(second, 1, 999), ElementsAre(1000));
}

TEST_F(AnyBuffers, LargeFillsAndCopiesKeepTheirEdges) {
  constexpr size_t kCount = 10 * kMiB;
  cl_mem first = buffer(4 * kCount);
  cl_mem second = buffer(4 * kCount);
  fill(queue, first, 0, kCount);
  fill(queue, first, 0x01020304, kCount - 4, {}, 3);
  copy(queue, first, second, kCount);
  EXPECT_THAT(read(second, 4), ElementsAre(0, 0, 0, 0x01020304));
  EXPECT_THAT(read(second, 4096, kCount / 2), Each(0x01020304));
  EXPECT_THAT(read(second, 2, kCount - 2), ElementsAre(0x01020304, 0));
}

TEST_F(AnyBuffers, RectanglesMoveOnlyTheirRows) {
  using Triple = std::array<size_t, 3>;
  const Triple zero = {0, 0, 0}, inner = {4, 1, 0}, extent = {8, 2, 1}, below = {4, 2, 0};
  const Words patch = {21, 22, 23, 24};
  cl_mem grid = buffer_of(counting(16));
  cl_mem other = buffer_of(Words(16));
  ok(clEnqueueWriteBufferRect(queue, grid, CL_TRUE, inner.data(), zero.data(), extent.data(), 16, 0, 0, 0,
                              patch.data(), 0, nullptr, nullptr));
  EXPECT_THAT(read(grid, 12), ElementsAre(1, 2, 3, 4, 5, 21, 22, 8, 9, 23, 24, 12));
  ok(clEnqueueCopyBufferRect(queue, grid, other, inner.data(), below.data(), extent.data(), 16, 0, 16, 0, 0,
                             nullptr, nullptr));
  Words back(6);
  ok(clEnqueueReadBufferRect(queue, other, CL_TRUE, below.data(), zero.data(), extent.data(), 16, 0, 12, 0,
                             back.data(), 0, nullptr, nullptr));
  EXPECT_THAT(back, ElementsAre(21, 22, 0, 23, 24, 0));

  // Within one buffer, rows that interleave do not overlap, and rows that meet do.
  const Triple right = {8, 0, 0};
  const auto within = [&](const Triple& to) {
    return clEnqueueCopyBufferRect(queue, grid, grid, zero.data(), to.data(), extent.data(), 16, 0, 16, 0, 0,
                                   nullptr, nullptr);
  };
  EXPECT_EQ(within(right), CL_SUCCESS);
  EXPECT_EQ(within(inner), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(within({0, SIZE_MAX / 2, 0}), CL_INVALID_VALUE);
}

TEST_F(AnyBuffers, ASubBufferIsAnAlignedViewOfItsParent) {
  const size_t alignment = info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  cl_mem parent = buffer_of(Words(alignment));
  const auto view_at = [&](size_t origin) {
    const cl_buffer_region region = {origin, 8};
    return clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
  };
  cl_mem view = own(view_at(alignment), clReleaseMemObject);
  fill(queue, view, 7, 2);
  EXPECT_THAT(read(parent, 4, alignment / 4 - 1), ElementsAre(0, 7, 7, 0));
  EXPECT_EQ(info<cl_mem>(clGetMemObjectInfo, view, CL_MEM_ASSOCIATED_MEMOBJECT), parent);
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, view, CL_MEM_OFFSET), alignment);
  EXPECT_EQ(view_at(alignment / 2), nullptr);
  EXPECT_EQ(error, CL_MISALIGNED_SUB_BUFFER_OFFSET);
}

TEST_F(AnyBuffers, AMappingShowsTheDataAndAnUnmapStoresIt) {
  cl_mem memory = buffer_of(counting(4));
  cl_uint* host = map(memory, 16);
  EXPECT_EQ(host[2], 3U);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, memory, CL_MEM_MAP_COUNT), 1U);
  host[0] = 9;
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, memory, host + 1, 0, nullptr, nullptr), CL_INVALID_VALUE);
  ok(clEnqueueUnmapMemObject(queue, memory, host, 0, nullptr, nullptr));
  ok(clEnqueueUnmapMemObject(queue, memory, map(memory, 16, CL_MAP_READ), 0, nullptr, nullptr));
  EXPECT_THAT(read(memory, 4), ElementsAre(9, 2, 3, 4));
}

TEST_F(AnyBuffers, ABorrowedBufferMapsToTheProgramsMemory) {
  Words host(4);
  cl_mem memory = buffer(16, CL_MEM_USE_HOST_PTR, host.data());
  fill(queue, memory, 5, 4);
  EXPECT_EQ(keep_mapped(memory, 16, CL_MAP_READ), host.data());
  EXPECT_THAT(host, Each(5));
}

TEST_F(AnyBuffers, BadArgumentsGetTheSpecifiedErrors) {
  cl_uint word = 0;
  cl_mem memory = buffer(64);
  const auto create = [&](cl_mem_flags flags, size_t size, void* host) {
    EXPECT_EQ(clCreateBuffer(context, flags, size, host, &error), nullptr);
    return error;
  };
  EXPECT_EQ(create(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(create(0, info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, nullptr),
            CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(create(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(create(0, 4, &word), CL_INVALID_HOST_PTR);
  EXPECT_EQ(clEnqueueReadBuffer(queue, memory, 1, 61, 4, &word, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueReadBuffer(queue, memory, 1, SIZE_MAX, 4, &word, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueReadBuffer(queue, memory, 1, 0, 4, &word, 1, nullptr, nullptr),
            CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer(4, CL_MEM_HOST_NO_ACCESS), 1, 0, 4, &word, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueReadBuffer(queue, memory, 1, 0, 64, pinned(32), 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillBuffer(queue, memory, &word, 4, 1, 8, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillBuffer(queue, memory, &word, 3, 0, 6, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, memory, memory, 0, 7, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  Rig other;
  EXPECT_EQ(clEnqueueReadBuffer(other.queue, memory, 1, 0, 4, &word, 0, nullptr, nullptr),
            CL_INVALID_CONTEXT);
}

TEST_F(AnyBuffers, AReleasedBufferServesItsCommandsAndThenCallsBack) {
  Words data = counting(4);
  cl_mem leaving = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, data.data(), nullptr);
  cl_mem target = buffer(16);
  std::string order;
  for (const auto append : {+[](cl_mem, void* text) { *static_cast<std::string*>(text) += "1"; },
                            +[](cl_mem, void* text) { *static_cast<std::string*>(text) += "2"; }}) {
    ok(clSetMemObjectDestructorCallback(leaving, append, &order));
  }
  cl_event start = gate();
  copy(queue, leaving, target, 4, {start});
  ok(clReleaseMemObject(leaving));
  EXPECT_EQ(order, "");
  ok(clSetUserEventStatus(start, CL_COMPLETE));
  EXPECT_EQ(read(target, 4), data);
  EXPECT_EQ(order, "21");
}

TEST_F(AnyBuffers, AReleasedOrForeignHandleIsAnErrorAndNoCrash) {
  const OnPurpose uses_released;
  cl_mem gone = clCreateBuffer(context, 0, 16, nullptr, nullptr);
  ok(clReleaseMemObject(gone));
  for (int i = 0; i < 100; ++i) buffer(16);
  cl_uint word = 0;
  EXPECT_EQ(clReleaseMemObject(gone), CL_INVALID_MEM_OBJECT);
  for (cl_mem bad : {gone, reinterpret_cast<cl_mem>(queue), reinterpret_cast<cl_mem>(&word), cl_mem{}}) {
    EXPECT_EQ(clEnqueueReadBuffer(queue, bad, 1, 0, 4, &word, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  }
  auto* not_an_event = reinterpret_cast<cl_event>(1);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &not_an_event, nullptr), CL_INVALID_EVENT_WAIT_LIST);
}

TEST_F(AnyBuffers, CountersFollowObjectsAndBytes) {
  const std::uint64_t buffers = counter(ACCORD_MOCK_BUFFERS);
  const std::uint64_t bytes = counter(ACCORD_MOCK_DEVICE_BYTES);
  const std::uint64_t host_bytes = counter(ACCORD_MOCK_HOST_BYTES);
  cl_mem memory = clCreateBuffer(context, 0, 4096, nullptr, nullptr);
  ok(clEnqueueMigrateMemObjects(queue, 1, &memory, 0, 0, nullptr, nullptr));
  const bool can_force =
      text_info(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find("force_host") != std::string::npos;
  keep_mapped(buffer(512, CL_MEM_ALLOC_HOST_PTR | (can_force ? CL_MEM_FORCE_HOST_MEMORY_INTEL : 0)), 512);
  EXPECT_EQ(counter(ACCORD_MOCK_BUFFERS), buffers + 2);
  EXPECT_EQ(counter(ACCORD_MOCK_DEVICE_BYTES), bytes + 4096);
  EXPECT_EQ(counter(ACCORD_MOCK_HOST_BYTES), host_bytes + 512);
  ok(clReleaseMemObject(memory));
  EXPECT_EQ(counter(ACCORD_MOCK_DEVICE_BYTES), bytes);
  EXPECT_GE(counter(ACCORD_MOCK_PEAK_DEVICE_BYTES), bytes + 4096);
  EXPECT_GE(counter(ACCORD_MOCK_PEAK_HOST_BYTES), host_bytes + 512);
}

}  // namespace
}  // namespace accord::mock::test
