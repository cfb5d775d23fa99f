// Devices that lack what PoCL has, and drivers that fail. CMakeLists.txt runs each suite on the mock.
#include "products.hpp"

namespace accord::test {
namespace {

TEST(WithoutDoubles, FloatsRunAndDoublesAreDeclinedUntouched) {
  const Products<std::complex<float>> floats({{5, 13, 9}}, 50);
  EXPECT_EQ(floats.processed(), floats.expected());

  const std::vector<double> values = {1, 2, 3, 4};
  const Stream stream;
  const DeviceArray<int> stack({1, 1, 1}), starts({0});
  const DeviceArray<double> data(values);
  const DeviceArray<float> norms({0});
  EXPECT_EQ(libsmm_acc_transpose(starts.get(), 0, 1, data.get(), dbcsr_type_real_8, 2, 2, 80, stream), 0);
  EXPECT_EQ(libsmm_acc_process(nullptr, stack.get(), 1, dbcsr_type_real_8, data.get(), data.get(), data.get(),
                               2, 2, 2, 80, 1, stream, stream),
            -10);
  EXPECT_EQ(offloadGetLastError(), 0);
  EXPECT_THAT(failure(c_calculate_norms(data.get(), 1, starts.get(), stack.get(), norms.get(), stream)),
              HasSubstr("has no double precision"));
  EXPECT_EQ(data.read(stream), values);
}

TEST(WithoutLongAtomics, BatchesAreStillRight) {
  Products<double> products({{4, 4, 4}, {23, 5, 13}, {40, 30, 2}}, 300);
  products.transposed_up_to = INT_MAX;
  EXPECT_EQ(launched(products, 2), products.expected(2));
}

// The first fill fails on the device.
TEST(FailedCommand, ReachesTheStreamThatWaitedForItOnce) {
  const Stream producer("producer"), consumer;
  const DeviceArray<int> data({1});
  void* event = nullptr;
  ASSERT_EQ(c_dbcsr_acc_event_create(&event), 0);
  ASSERT_EQ(c_dbcsr_acc_memset_zero(data.get(), 0, 4, producer), 0);
  ASSERT_EQ(c_dbcsr_acc_event_record(event, producer), 0);
  ASSERT_EQ(c_dbcsr_acc_stream_wait_event(consumer, event), 0);
  const auto names_the_memset = HasSubstr("a memset on stream \"producer\" failed on the device");
  EXPECT_THAT(failure(c_dbcsr_acc_stream_sync(consumer)), names_the_memset);
  EXPECT_THAT(failure(c_dbcsr_acc_stream_sync(producer)), names_the_memset);
  EXPECT_THAT(failure(c_dbcsr_acc_event_synchronize(event)), names_the_memset);
  ASSERT_EQ(c_dbcsr_acc_memset_zero(data.get(), 0, 4, producer), 0);
  EXPECT_THAT(data.read(producer), testing::ElementsAre(0));
  EXPECT_EQ(c_dbcsr_acc_event_destroy(event), 0);
}

// The first build fails.
TEST(FailedBuild, OfAShapesOwnKernelLeavesItToTheGeneralOne) {
  const CounterWatch special("specialized products");
  const Products<double> products({{5, 5, 5}}, 20);
  EXPECT_EQ(products.processed(), products.expected());
  EXPECT_EQ(products.processed(), products.expected());
  EXPECT_EQ(special.rise(), 0);
}

}  // namespace
}  // namespace accord::test
