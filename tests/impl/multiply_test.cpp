// The multiplication kernels. CMakeLists.txt runs these once for each path, general and specialised.
#include <cmath>
#include <limits>
#include <thread>

#include "products.hpp"

namespace accord::test {
namespace {

template <class T>
void expect_right_products(const std::vector<Shape>& shapes, int size) {
  for (const Shape& shape : shapes) {
    const Products<T> products({shape}, size);
    EXPECT_EQ(products.processed(), products.expected())
        << shape.m << "x" << shape.n << "x" << shape.k << ", " << size << " entries, type " << kTypeCode<T>;
  }
}

// The suite Brief has few shapes and entries, since each shape may cost a compile and Oclgrind is slow.
TEST(Brief, Doubles) { expect_right_products<double>({{3, 2, 5}, {13, 9, 7}}, 70); }

// Sums k ones in each of its tasks. It shares no buffer, since a driver may order launches that do.
class SumOfOnes {
 public:
  SumOfOnes(int size, int k) : tasks_(size, {1, 1, k, 0, 0, 0}), ones_(std::vector<double>(k, 1)) {}

  void launch() const {
    dbm_multiply_gpu_launch_kernel(stream_, 1, static_cast<int>(tasks_.size()), tasks_.data(), list_.get(),
                                   ones_.get(), ones_.get(), sum_.get());
  }
  double result() const { return sum_.read(stream_)[0]; }

 private:
  std::vector<dbm_task_t> tasks_;
  DeviceArray<dbm_task_t> list_{tasks_};
  DeviceArray<double> ones_;
  DeviceArray<double> sum_{std::vector<double>(1)};
  Stream stream_;
};

// PoCL 3.1 aborts on this unless the library orders the launches. It takes three of its threads.
TEST(Growth, AWiderLaunchMeetsTwoNarrowOnes) {
  constexpr int kLongK = 10000000;
  const SumOfOnes first(1, kLongK), second(1, kLongK), wide(24, 1);
  first.launch();
  second.launch();
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  wide.launch();
  EXPECT_EQ(wide.result(), 24);
  EXPECT_EQ(first.result() + second.result(), 2 * kLongK);
}

TEST(Brief, Floats) { expect_right_products<float>({{9, 5, 3}}, 70); }

TEST(Brief, ComplexDoubles) { expect_right_products<std::complex<double>>({{5, 9, 3}}, 20); }

TEST(Brief, BlocksOfSeveralTilesWithBAsItIs) { expect_right_products<double>({{50, 3, 81}}, 3); }

TEST(Brief, MixedStack) {
  Products<double> products({{1, 1, 1}, {5, 13, 2}, {3, 2, 14}, {35, 14, 3}}, 40);
  products.transposed_up_to = 13;
  EXPECT_EQ(products.processed(false), products.expected());
}

TEST(Brief, RunsOnThePathThatWasAskedFor) {
  const char* path = std::getenv("EXPECTED_PATH");
  if (path == nullptr) GTEST_SKIP() << "EXPECTED_PATH is not set";
  const char* specialize = std::getenv("ACCORD_SPECIALIZE");
  const CounterWatch on_path(path + std::string(" products")), special("specialized products");
  expect_right_products<double>({{3, 2, 5}}, 10);
  EXPECT_EQ(on_path.rise(), 10);
  EXPECT_EQ(special.rise(), specialize != nullptr && std::string(specialize) == "always" ? 10 : 0);
}

TEST(Brief, AListOnTheGeneralKernelIsNotCountedAsSpecialized) {
  const char* path = std::getenv("EXPECTED_PATH");
  if (path == nullptr) GTEST_SKIP() << "EXPECTED_PATH is not set";
  const int side = std::string(path) == "cpu" ? 32 : 16;
  const CounterWatch special("specialized products");
  const Products<double> products({{side, side, side}}, 2);
  EXPECT_EQ(launched(products, 1), products.expected());
  EXPECT_EQ(special.rise(), 0);
}

TEST(Multiply, ShapesAroundTileEdges) {
  expect_right_products<double>({{1, 1, 1},
                                 {2, 1, 4},
                                 {4, 4, 4},
                                 {5, 5, 5},
                                 {8, 8, 8},
                                 {7, 17, 16},
                                 {16, 15, 17},
                                 {23, 23, 23},
                                 {32, 33, 31},
                                 {49, 48, 5},
                                 {78, 78, 78},
                                 {80, 80, 81},
                                 {5, 81, 5},
                                 {130, 7, 9}},
                                37);
}

TEST(Multiply, StackSizesAroundChunkEdges) {
  for (const int size : {1, 2, 31, 32, 33, 1023, 4225, 30000}) {
    expect_right_products<double>({{5, 5, 5}, {13, 9, 7}}, size);
  }
}

TEST(Multiply, OtherTypes) {
  const std::vector<Shape> shapes = {{1, 2, 3}, {23, 17, 9}, {5, 100, 5}};
  expect_right_products<float>(shapes, 300);
  expect_right_products<std::complex<float>>(shapes, 300);
  expect_right_products<std::complex<double>>(shapes, 300);
}

TEST(Multiply, MixedStacksOfOtherTypes) {
  const std::vector<Shape> shapes = {{2, 4, 8}, {40, 3, 90}, {13, 13, 1}, {4, 4, 0}};
  const Products<float> floats(shapes, 500);
  EXPECT_EQ(floats.processed(false), floats.expected());
  const Products<std::complex<double>> complex(shapes, 500);
  EXPECT_EQ(complex.processed(false), complex.expected());
}

TEST(Multiply, BatchWithShapesThatTheSampleMisses) {
  Products<double> products({{4, 4, 4}, {100, 90, 85}, {5, 13, 23}}, 30);
  products.transposed_up_to = INT_MAX;
  const dbm_task_t small = products.tasks.front();
  products.tasks.insert(products.tasks.begin(), 30000, small);
  EXPECT_EQ(launched(products, -0.5), products.expected(-0.5));
  EXPECT_EQ(launched(products, 2, false), products.expected(2));
}

TEST(Multiply, InfinityStaysInItsRowAndSubnormalsSurvive) {
  Products<double> products({{5, 5, 5}}, 1);
  const dbm_task_t& task = products.tasks[0];
  std::fill(products.b.begin(), products.b.end(), 1.0);
  std::fill(products.c.begin(), products.c.end(), 0.0);
  std::fill(products.a.begin(), products.a.end(), std::numeric_limits<double>::denorm_min());
  products.a[task.offset_a + 24] = INFINITY;
  EXPECT_EQ(products.processed(), products.expected());
}

TEST(Multiply, CIsReadyOnItsOwnStream) {
  const Products<double> products({{23, 23, 23}}, 2000);
  const Stream stack_stream, c_stream;
  EXPECT_EQ(products.processed(true, stack_stream, c_stream), products.expected());
}

TEST(Multiply, ThreadsShareKernels) {
  std::vector<std::jthread> threads(8);
  for (size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::jthread([i] {
      expect_right_products<double>({{6, 6, 6}, {5, 5, i % 2 == 0 ? 5 : 9}}, 200);
    });
  }
}

// Between them these shapes reach every tile and depth that a GPU's kernels are built with.
class Tiles : public testing::TestWithParam<std::tuple<int, int>> {};

TEST_P(Tiles, AreRightAtEveryDepth) {
  const auto [m, n] = GetParam();
  for (const int k : {2, 7, 11, 15, 18, 41}) {
    const Products<double> products({{m, n, k}}, 9);
    EXPECT_EQ(products.processed(true), products.expected()) << "k = " << k;
    EXPECT_EQ(products.processed(false), products.expected()) << "mixed, k = " << k;
  }
}

INSTANTIATE_TEST_SUITE_P(All, Tiles,
                         testing::Combine(testing::Values(3, 11, 19, 27, 35, 75),
                                          testing::Values(4, 12, 20, 28, 36, 44)));

TEST(Specialization, ComesOnlyToAShapeThatHasEarnedIt) {
  const CounterWatch compiled("kernels compiled"), special("specialized products");
  for (int m = 1; m <= 40; ++m) expect_right_products<double>({{m, 3, 2}}, 5);
  EXPECT_EQ(compiled.rise(), 1);
  expect_right_products<double>({{2, 2, 2}}, 1000001);
  ASSERT_EQ(libsmm_acc_finalize(), 0);  // Waits for the compiler.
  EXPECT_EQ(compiled.rise(), 2);
  EXPECT_EQ(special.rise(), 0);
  expect_right_products<double>({{2, 2, 2}, {2, 2, 3}}, 50);
  EXPECT_EQ(special.rise(), 50);
}

TEST(LikeShapes, EarnOneKernelTogether) {
  const CounterWatch special("specialized products");
  expect_right_products<double>({{1, 1, 9}, {1, 1, 10}}, 500001);
  ASSERT_EQ(libsmm_acc_finalize(), 0);  // Waits for the compiler.
  EXPECT_EQ(special.rise(), 0);
  expect_right_products<double>({{1, 1, 16}, {1, 1, 17}}, 50);
  EXPECT_EQ(special.rise(), 50);
}

}  // namespace
}  // namespace accord::test
