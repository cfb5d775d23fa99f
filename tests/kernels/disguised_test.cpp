// The kernels for AMD's GPUs, and their trial before first use, on the device of disguise.cpp.
#include "products.hpp"

namespace accord::test {
namespace {

/// Returns what the library said.
std::string multiply_and_check(const std::vector<Shape>& shapes, int size) {
  testing::internal::CaptureStderr();
  const Products<double> products(shapes, size);
  const std::vector<double> found = products.processed(shapes.size() == 1);
  std::string said = testing::internal::GetCapturedStderr();
  EXPECT_EQ(found, products.expected()) << shapes[0].m << "x" << shapes[0].n << "x" << shapes[0].k;
  return said;
}

TEST(MatrixCores, MultiplyStacksAndLists) {
  const CounterWatch on_cores("matrix products");
  EXPECT_EQ(multiply_and_check({{23, 18, 21}}, 12), "");
  EXPECT_EQ(multiply_and_check({{1, 1, 1}, {5, 13, 2}, {35, 17, 6}}, 20), "");
  EXPECT_EQ(on_cores.rise(), 32);
}

TEST(MatrixCores, LeaveOtherTypesToThePortableKernel) {
  const CounterWatch portable("portable products"), simple("simple products");
  const Products<std::complex<double>> products({{5, 9, 3}}, 10);
  EXPECT_EQ(products.processed(), products.expected());
  EXPECT_EQ(portable.rise(), 10);
  EXPECT_EQ(simple.rise(), 0);
}

TEST(PlantedLayoutOfFloats, IsSaidOnceAndLeavesTheWorkToThePortableKernel) {
  const CounterWatch portable("portable products"), simple("simple products");
  EXPECT_THAT(multiply_and_check({{13, 9, 7}}, 10),
              AllOf(HasSubstr("using the portable kernel instead"),
                    HasSubstr("the matrix kernel failed its trial on gfx90a"),
                    HasSubstr("where the simple kernel gives")));
  EXPECT_EQ(multiply_and_check({{5, 5, 5}}, 10), "");
  EXPECT_EQ(portable.rise(), 20);
  EXPECT_EQ(simple.rise(), 0);
}

TEST(PlantedLostAdd, LeavesTheWorkToTheSimpleKernel) {
  const CounterWatch simple("simple products");
  EXPECT_THAT(multiply_and_check({{13, 9, 7}}, 10), AllOf(HasSubstr("the matrix kernel failed its trial"),
                                                          HasSubstr("using the simple kernel instead"),
                                                          HasSubstr("the portable kernel failed its trial")));
  EXPECT_EQ(simple.rise(), 10);
}

TEST(PlantedLostAddInOwnKernel, LeavesTheShapeToTheGeneralKernel) {
  const CounterWatch on_cores("matrix products"), special("specialized products");
  EXPECT_THAT(multiply_and_check({{5, 4, 3}}, 10),
              AllOf(HasSubstr("using the general kernel instead"), HasSubstr("with blocks of 5x4x3")));
  EXPECT_EQ(on_cores.rise(), 10);
  EXPECT_EQ(special.rise(), 0);
}

}  // namespace
}  // namespace accord::test
