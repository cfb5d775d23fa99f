// The habits for AMD's and Intel's drivers, on the mock's profiles of those.
#include <accord/opencl.h>
// After the OpenCL header, so that it defines accord_mock_find.
#include <accord/mock.h>

#include "helpers.hpp"

namespace accord::test {
namespace {

constexpr size_t kVendorBytes = size_t{64} << 20;

std::uint64_t on_mock(accord_mock_counter counter) { return accord_mock_find()->counter(0, counter); }

TEST(AmdsDriver, RunsAStreamsCommandsBackToBack) {
  const Stream stream;
  void* memory = nullptr;
  ASSERT_EQ(c_dbcsr_acc_dev_mem_allocate(&memory, kVendorBytes), 0);
  const std::uint64_t start = accord_mock_find()->now_ns(), busy = on_mock(ACCORD_MOCK_BUSY_NS);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(c_dbcsr_acc_memset_zero(memory, 0, kVendorBytes, stream), 0);
  EXPECT_EQ(c_dbcsr_acc_stream_sync(stream), 0);
  // In virtual time. A flush after each command would leave the device idle for a millisecond.
  EXPECT_LT(accord_mock_find()->now_ns() - start - (on_mock(ACCORD_MOCK_BUSY_NS) - busy), 50'000U);
  EXPECT_EQ(c_dbcsr_acc_dev_mem_deallocate(memory), 0);
}

TEST(IntelsDriver, KeepsPinnedMemoryOnTheHost) {
  void* memory = nullptr;
  ASSERT_EQ(c_dbcsr_acc_host_mem_allocate(&memory, kVendorBytes, nullptr), 0);
  EXPECT_EQ(on_mock(ACCORD_MOCK_DEVICE_BYTES), 0U);
  EXPECT_EQ(on_mock(ACCORD_MOCK_HOST_BYTES), kVendorBytes);
  EXPECT_EQ(c_dbcsr_acc_host_mem_deallocate(memory, nullptr), 0);
}

}  // namespace
}  // namespace accord::test
