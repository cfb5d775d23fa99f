// What a caller is told about bad input, and that the library works afterwards.
#include <thread>

#include "products.hpp"

namespace accord::test {
namespace {

TEST(Errors, StaleAndForeignHandlesAreNamed) {
  void *stream = nullptr, *event = nullptr;
  ASSERT_EQ(c_dbcsr_acc_stream_create(&stream, "", -1), 0);
  ASSERT_EQ(c_dbcsr_acc_event_create(&event), 0);
  EXPECT_THAT(failure(c_dbcsr_acc_stream_sync(event)), HasSubstr("is no stream of this library"));
  EXPECT_THAT(failure(c_dbcsr_acc_event_synchronize(&event)), HasSubstr("is no event of this library"));
  ASSERT_EQ(c_dbcsr_acc_stream_destroy(stream), 0);
  const Stream successor;
  EXPECT_THAT(failure(c_dbcsr_acc_event_record(event, stream)),
              AllOf(HasSubstr("c_dbcsr_acc_event_record: the stream 0x"), HasSubstr("has been destroyed")));
  ASSERT_EQ(c_dbcsr_acc_event_destroy(event), 0);
  EXPECT_THAT(failure(c_dbcsr_acc_event_destroy(event)), HasSubstr("has been destroyed"));
}

TEST(Errors, CopyPastTheEndGivesSizeOffsetAndLimitAndChangesNothing) {
  const std::vector<char> ones(100, 1), twos(100, 2);
  const DeviceArray<char> data(ones);
  EXPECT_THAT(failure(c_dbcsr_acc_memcpy_h2d(twos.data(), data.get() + 10, 91, nullptr)),
              HasSubstr("needs 91 bytes from offset 10 of an allocation of 100 bytes"));
  EXPECT_THAT(failure(c_dbcsr_acc_memset_zero(data.get(), 1, SIZE_MAX, nullptr)), HasSubstr("of 100 bytes"));
  EXPECT_THAT(failure(c_dbcsr_acc_memset_zero(data.get(), 8192, 1, nullptr)), HasSubstr("of 100 bytes"));
  EXPECT_THAT(failure(c_dbcsr_acc_memcpy_d2d(data.get(), data.get() + 5, 6, nullptr)), HasSubstr("overlap"));
  EXPECT_EQ(data.read(), ones);
}

TEST(Errors, PointersOfTheWrongKindAreNamed) {
  const DeviceArray<char> data(std::vector<char>(64));
  void* pinned = nullptr;
  ASSERT_EQ(c_dbcsr_acc_host_mem_allocate(&pinned, 32, nullptr), 0);
  EXPECT_THAT(failure(c_dbcsr_acc_memcpy_h2d(data.get(), pinned, 8, nullptr)),
              HasSubstr("in pinned host memory"));
  EXPECT_THAT(failure(c_dbcsr_acc_memcpy_d2h(data.get(), data.get(), 8, nullptr)),
              HasSubstr("is a device pointer"));
  EXPECT_THAT(failure(c_dbcsr_acc_memcpy_d2h(data.get(), nullptr, 8, nullptr)), HasSubstr("is NULL"));
  EXPECT_THAT(failure(c_dbcsr_acc_memcpy_d2h(data.get(), pinned, 33, nullptr)), HasSubstr("of 32 bytes"));
  EXPECT_THAT(failure(c_dbcsr_acc_dev_mem_deallocate(pinned)), HasSubstr("not a live device allocation"));
  EXPECT_THAT(failure(c_dbcsr_acc_dev_mem_deallocate(data.get() + 8)), HasSubstr("is 8 bytes into"));
  EXPECT_THAT(failure(c_dbcsr_acc_dev_mem_allocate(nullptr, 8)), HasSubstr("is NULL"));
  EXPECT_EQ(c_dbcsr_acc_host_mem_deallocate(pinned, nullptr), 0);
}

TEST(Errors, FreedPointerStaysInvalidWhenItsMemoryIsRecycled) {
  void* stale = nullptr;
  ASSERT_EQ(c_dbcsr_acc_dev_mem_allocate(&stale, 4096), 0);
  ASSERT_EQ(c_dbcsr_acc_dev_mem_deallocate(stale), 0);
  const DeviceArray<char> successor(std::vector<char>(4096));
  EXPECT_THAT(failure(c_dbcsr_acc_memset_zero(stale, 0, 1, nullptr)),
              HasSubstr("not in a live device allocation"));
  EXPECT_THAT(failure(c_dbcsr_acc_dev_mem_deallocate(stale)), HasSubstr("it was freed"));
}

TEST(Errors, TooMuchMemoryGivesTheLimitAndCostsNothing) {
  size_t before = 0, after = 0, total = 0;
  ASSERT_EQ(c_dbcsr_acc_dev_mem_info(&before, &total), 0);
  void* memory = &total;
  EXPECT_THAT(failure(c_dbcsr_acc_dev_mem_allocate(&memory, total + 1)),
              AllOf(HasSubstr(std::to_string(total + 1)), HasSubstr("allows at most")));
  EXPECT_EQ(memory, nullptr);
  ASSERT_EQ(c_dbcsr_acc_dev_mem_info(&after, &total), 0);
  EXPECT_EQ(after, before);
}

TEST(Errors, StoredErrorBelongsToItsThreadAndIsReadOnce) {
  ASSERT_LT(c_dbcsr_acc_set_active_device(99), 0);
  EXPECT_THAT(accord_error_message(), HasSubstr("there is no device 99"));
  std::jthread([] { EXPECT_EQ(offloadGetLastError(), 0); }).join();
  EXPECT_STREQ(offloadGetErrorName(offloadGetLastError()), "CL_INVALID_DEVICE");
  EXPECT_EQ(offloadGetLastError(), 0);
  EXPECT_STREQ(accord_error_message(), "");
}

TEST(Errors, BadStacksAreRefusedWithCUntouched) {
  const std::vector<double> ones(4, 1);
  const DeviceArray<int> stack({1, 1, 1});
  const DeviceArray<double> a(ones), c(ones);
  const auto process = [&](int size, int type, const void* left, int m, int uniform) {
    return libsmm_acc_process(nullptr, stack.get(), size, static_cast<libsmm_acc_data_t>(type), left, a.get(),
                              c.get(), m, 2, 2, 80, uniform, nullptr, nullptr);
  };
  EXPECT_THAT(failure(process(2, 3, a.get(), 2, 1)), HasSubstr("needs 24 bytes"));
  EXPECT_THAT(failure(process(-1, 3, a.get(), 2, 1)), HasSubstr("stack_size is -1"));
  EXPECT_THAT(failure(process(1, 3, a.get(), 3, 1)), HasSubstr("the matrix A"));
  EXPECT_THAT(failure(process(1, 3, a.get(), INT_MAX, 1)), HasSubstr("has more than"));
  EXPECT_THAT(failure(process(1, 3, reinterpret_cast<char*>(a.get()) + 4, 1, 1)),
              HasSubstr("not aligned to 8"));
  EXPECT_THAT(failure(process(1, 3, a.get(), 2, 0)), HasSubstr("needs host_param_stack"));
  EXPECT_LT(process(2, 3, a.get(), 2, 1), 0);
  EXPECT_EQ(offloadGetLastError(), 0) << "DBCSR recovers from a refused stack, and DBM must not trip over it";
  const CounterWatch declined("declined products");
  EXPECT_EQ(failure(process(1, 2, a.get(), 2, 1)), "") << "a declined stack is no error";
  EXPECT_EQ(declined.rise(), 1);
  EXPECT_EQ(c_calculate_norms(a.get(), 1, nullptr, nullptr, nullptr, nullptr), -1);
  c_dbcsr_acc_clear_errors();
  EXPECT_EQ(c.read(), ones);
}

TEST(Errors, AddOnsCountAndAbortThroughTheLibrary) {
  const CounterWatch tasks("grid tasks");
  EXPECT_EQ(accord_count("grid tasks", 7), 0);
  EXPECT_EQ(tasks.rise(), 7);
  EXPECT_THAT(failure(accord_count("grids", 1)), HasSubstr("no counter \"grids\""));
  EXPECT_THAT(failure(accord_offloads("fft")), HasSubstr("must be grid or pw"));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(accord_abort("collocate", "task 3 is bad"), testing::KilledBySignal(SIGABRT),
              "accord: collocate: task 3 is bad");
}

TEST(Errors, OffloadPrintsTheReasonAndAborts) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  int host = 0;
  EXPECT_EXIT(offloadMemset(&host, 0, 4), testing::KilledBySignal(SIGABRT),
              "accord: offloadMemset: the destination 0x[0-9a-f]+ is not in a live device allocation");
}

}  // namespace
}  // namespace accord::test
