// Transposition and norms.

#include "products.hpp"

namespace accord::test {
namespace {

/// Transposes the last two of three blocks, which the stack lists after an entry that must be skipped.
template <class T>
void expect_transposition(int m, int n, int max_kernel_dim, bool happens = true) {
  const int size = m * n;
  std::vector<T> values(3 * size);
  for (int i = 0; i < 3 * size; ++i)
    values[i] = T(i) * (std::sqrt(T(std::is_floating_point_v<T> ? 4 : -4)) + T(1));
  std::vector<T> expected = values;
  for (int i = size; happens && i < 3 * size; ++i) {
    const int start = i / size * size, row = i % size % m, column = i % size / m;
    expected[start + column + row * n] = values[i];
  }
  const Stream stream;
  const DeviceArray<int> stack({0, 2 * size, size}, 1);
  const DeviceArray<T> data(values, 1);
  EXPECT_EQ(libsmm_acc_transpose(stack.get(), 1, 2, data.get(), kTypeCode<T>, m, n, max_kernel_dim, stream),
            0);
  EXPECT_EQ(data.read(stream), expected) << m << "x" << n << ", type " << kTypeCode<T>;
}

TEST(Blocks, TransposesEveryType) {
  expect_transposition<float>(5, 13, 80);
  expect_transposition<double>(23, 23, 80);
  expect_transposition<double>(1, 9, 80);
  expect_transposition<std::complex<float>>(13, 2, 80);
  expect_transposition<std::complex<double>>(80, 79, 80);
}

TEST(Blocks, LeavesBlocksBeyondTheLimitAsTheyAre) {
  expect_transposition<double>(81, 2, 80, false);
  expect_transposition<double>(2, 81, 80, false);
}

TEST(Blocks, NormsAreSummedInDouble) {
  std::vector<double> values(1001, 1.0);
  values[1] = 4096;  // A sum of floats would lose each 1 that follows 2^24.
  values[0] = -3;
  const Stream stream;
  const DeviceArray<double> data(values, 1);
  const DeviceArray<int> starts({1, 0, 5}, 1), sizes({1000 - 1, 1, 0}, 2);
  const DeviceArray<float> norms({-1, -1, -1, -1}, 3);
  ASSERT_EQ(c_calculate_norms(data.get(), 3, starts.get(), sizes.get(), norms.get(), stream), 0);
  EXPECT_THAT(norms.read(stream), testing::ElementsAre(16777216.0F + 998, 9, 0, -1));
}

// Oclgrind has so little local memory that this reaches the kernel that needs none.
TEST(Blocks, TransposesBlocksLargerThanLocalMemory) { expect_transposition<float>(128, 64, 128); }

TEST(LargeBlocks, TransposesBlocksLargerThanACpusCache) { expect_transposition<double>(1024, 600, 1024); }

}  // namespace
}  // namespace accord::test
