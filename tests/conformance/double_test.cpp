#include <gtest/gtest-spi.h>

#include <accord/testing/library.hpp>
#include <accord/testing/mock_backend.hpp>

namespace {

using accord::testing::MockBackend;
using testing::_;

TEST(Double, ActionCanReachTheBackend) {
  MockBackend backend;
  EXPECT_CALL(backend, c_dbcsr_acc_get_ndevices(_)).WillOnce([&](int* count) {
    const int code = backend.real().c_dbcsr_acc_get_ndevices(count);
    *count += 100;
    return code;
  });
  int count = 0;
  EXPECT_EQ(c_dbcsr_acc_get_ndevices(&count), 0);
  EXPECT_GT(count, 100);
}

TEST(Double, WorksWithNoBackend) {
  MockBackend backend{accord::testing::NoBackend()};
  EXPECT_CALL(backend, offloadEventQuery(nullptr)).WillOnce(testing::Return(true));
  EXPECT_EQ(c_dbcsr_acc_stream_sync(nullptr), 0);
  EXPECT_TRUE(offloadEventQuery(nullptr));
}

TEST(Double, LoadsABackendThatCallsTheTimers) {
  const MockBackend backend(BACKEND_FOLDER "/libunruly.so");
  EXPECT_EQ(c_dbcsr_acc_init(), 0);
}

TEST(Double, NamesWhatIsMissing) {
  EXPECT_THROW(MockBackend("./no-such.so"), accord::testing::LoadError);
  const MockBackend backend(BACKEND_FOLDER "/libinline_adapter.so");
  EXPECT_NONFATAL_FAILURE(c_dbcsr_acc_init(), "does not export c_dbcsr_acc_init");
  EXPECT_THROW(MockBackend{accord::testing::NoBackend()}, std::logic_error);
}

TEST(DoubleDeathTest, CallWithNoDoubleIsNamed) {
  EXPECT_DEATH(offloadDeviceSynchronize(), "offloadDeviceSynchronize was called while no");
}

}  // namespace
