// What the library does with memory behind the caller's back.
#include <accord/offload.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "helpers.hpp"

namespace accord::test {
namespace {

void allocate_touch_and_free(void* stream, size_t size) {
  void* memory = nullptr;
  ASSERT_EQ(c_dbcsr_acc_dev_mem_allocate(&memory, size), 0);
  ASSERT_EQ(c_dbcsr_acc_memset_zero(memory, 0, 8, stream), 0);
  ASSERT_EQ(c_dbcsr_acc_dev_mem_deallocate(memory), 0);
}

TEST(Recycling, SparesDriverAllocationsUnlessPlain) {
  const Stream stream;
  const CounterWatch allocations("driver allocations");
  for (int i = 0; i < 20; ++i) {
    allocate_touch_and_free(stream, 123456);
    ASSERT_EQ(c_dbcsr_acc_stream_sync(stream), 0);
  }
  EXPECT_EQ(allocations.rise(), plain_run() ? 20 : 1);
}

TEST(Memory, FreedMemoryComesBackToACallerThatNeverWaits) {
  size_t total = 0;
  ASSERT_EQ(c_dbcsr_acc_dev_mem_info(nullptr, &total), 0);
  const Stream stream;
  const size_t before = mallinfo2().hblkhd;
  for (int i = 0; i < 200; ++i) allocate_touch_and_free(stream, total / 64);
  EXPECT_LE(mallinfo2().hblkhd, before + total + total / 64);
  EXPECT_EQ(c_dbcsr_acc_stream_sync(stream), 0);
}

TEST(Memory, LongRunsOfCommandsStayInOrder) {
  const Stream stream;
  const DeviceArray<int> data(std::vector<int>(100));
  for (int i = 0; i < 3000; ++i)
    ASSERT_EQ(c_dbcsr_acc_memcpy_h2d(&i, data.get() + i % 100, sizeof i, stream), 0);
  const std::vector<int> values = data.read(stream);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(values[i], 2900 + i);
}

TEST(Memory, LargeFillsAreSplitAtAlignedEdges) {
  constexpr size_t kSize = 100000;
  const DeviceArray<char> data(std::vector<char>(kSize, 1));
  offloadMemset(data.get() + 3, 0x15A, kSize - 8);
  std::vector<char> expected(kSize, 1);
  std::fill_n(expected.begin() + 3, kSize - 8, 0x5A);
  EXPECT_EQ(data.read(), expected);
}

TEST(Memory, PinnedBlocksGiveTheirHugePagesBack) {
  constexpr size_t kSize = size_t{8} << 20;
  const DeviceArray<char> data(std::vector<char>(kSize, 7));
  void* pinned = nullptr;
  offloadMallocHost(&pinned, kSize);
  offloadMemcpyDtoH(pinned, data.get(), kSize);
  EXPECT_EQ(static_cast<char*>(pinned)[kSize - 1], 7);
  ASSERT_EQ(msync(pinned, kSize, MS_ASYNC), 0);
  offloadFreeHost(pinned);
  ASSERT_EQ(c_dbcsr_acc_finalize(), 0);
  // A driver may destroy the buffer on a thread of its own.
  for (int tries = 0; tries < 5000 && msync(pinned, kSize, MS_ASYNC) == 0; ++tries) usleep(1000);
  EXPECT_NE(msync(pinned, kSize, MS_ASYNC), 0);
}

TEST(Memory, OutlivesFinalize) {
  const DeviceArray<int> data({1, 2, 3});
  ASSERT_EQ(c_dbcsr_acc_finalize(), 0);
  EXPECT_THAT(data.read(), testing::ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace accord::test
