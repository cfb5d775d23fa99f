// Memory that runs out, and calls that fail. CMakeLists.txt runs these on the mock, for each row of habits.
#include <accord/opencl.h>
// After the OpenCL header, so that it defines accord_mock_find.
#include <accord/mock.h>

#include <thread>

#include "products.hpp"

namespace accord::test {
namespace {

// small_memory.toml has room for four of these on each device, and for four pinned ones.
constexpr size_t kQuarter = size_t{1} << 20;

void* new_quarter(bool pinned) {
  void* memory = nullptr;
  EXPECT_EQ(pinned ? c_dbcsr_acc_host_mem_allocate(&memory, kQuarter, nullptr)
                   : c_dbcsr_acc_dev_mem_allocate(&memory, kQuarter),
            0);
  return memory;
}

void free_quarter(void* memory, bool pinned) {
  EXPECT_EQ(
      pinned ? c_dbcsr_acc_host_mem_deallocate(memory, nullptr) : c_dbcsr_acc_dev_mem_deallocate(memory), 0);
}

/// Allocates and frees, with a command queued that uses the memory.
void churn(void* stream, bool pinned, void* device_word) {
  void* memory = new_quarter(pinned);
  ASSERT_NE(memory, nullptr);
  EXPECT_EQ(pinned ? c_dbcsr_acc_memcpy_h2d(memory, device_word, 4, stream)
                   : c_dbcsr_acc_memset_zero(memory, 0, 4, stream),
            0);
  free_quarter(memory, pinned);
}

TEST(Scarce, WhatWasJustFreedServesEveryThread) {
  for (const bool pinned : {false, true}) {
    std::vector<std::jthread> threads(3);
    for (std::jthread& thread : threads) {
      thread = std::jthread([pinned] {
        const Stream stream;
        const DeviceArray<int> word({0});
        for (int i = 0; i < 200; ++i) churn(stream, pinned, word.get());
      });
    }
  }
}

TEST(Scarce, FreedMemoryThatOnlyTheCallersOwnCommandHoldsServesToo) {
  const Stream stream;
  cl_command_queue queue = nullptr;
  ASSERT_EQ(accord_opencl_queue(stream, &queue), 0);
  void* memory = new_quarter(false);
  cl_mem buffer = nullptr;
  size_t offset = 0;
  ASSERT_EQ(accord_opencl_buffer(memory, &buffer, &offset), 0);
  ASSERT_EQ(clEnqueueFillBuffer(queue, buffer, &offset, 1, 0, 1, 0, nullptr, nullptr), CL_SUCCESS);
  free_quarter(memory, false);
  // As on a driver that does not wait for the fill by itself.
  ASSERT_EQ(accord_mock_find()->arm_fault("oom", nullptr, 0), 0);
  free_quarter(new_quarter(false), false);
}

TEST(Scarce, PinnedMemoryFreedOnOneDeviceServesAnother) {
  const Stream stream;
  const DeviceArray<int> word({0});
  for (int i = 0; i < 4; ++i) churn(stream, true, word.get());
  ASSERT_EQ(c_dbcsr_acc_set_active_device(1), 0);
  void* const all[] = {new_quarter(true), new_quarter(true), new_quarter(true), new_quarter(true)};
  void* fifth = nullptr;
  EXPECT_THAT(failure(c_dbcsr_acc_host_mem_allocate(&fifth, kQuarter, nullptr)),
              HasSubstr("of pinned memory"));
  for (void* memory : all) free_quarter(memory, true);
  ASSERT_EQ(c_dbcsr_acc_set_active_device(0), 0);
}

enum class Streams { none, one, two };

/// Adds 2 * 3 to C with a fault armed, and returns whether that fired.
bool expect_honest_product(const std::string& fault, Streams streams, bool uniform) {
  SCOPED_TRACE(fault);
  const accord_mock_control& mock = *accord_mock_find();
  const Stream first, second;
  const DeviceArray<double> a({2}), b({3}), c({0});
  const DeviceArray<int> stack({1, 1, 1});
  const int entry[] = {1, 1, 1, 1, 1, 1, 1};
  EXPECT_EQ(mock.arm_fault(fault.c_str(), nullptr, 0), 0);
  const int status =
      libsmm_acc_process(entry, stack.get(), 1, dbcsr_type_real_8, a.get(), b.get(), c.get(), 1, 1, 1, 80,
                         uniform, streams == Streams::none ? nullptr : static_cast<void*>(first),
                         streams == Streams::two ? static_cast<void*>(second) : nullptr);
  const bool fired = mock.faults_fired() > 0;
  mock.disarm_faults();
  const bool told = c_dbcsr_acc_stream_sync(first) != 0;
  for (int waits = 0; waits < 4 && c_dbcsr_acc_device_synchronize() != 0; ++waits) c_dbcsr_acc_clear_errors();
  const double result = c.read()[0];
  if (status < 0) {
    EXPECT_EQ(result, 0) << "DBCSR would add the product again";
  } else if (!told) {
    EXPECT_EQ(result, 6) << "and the next wait reported nothing";
  }
  return fired;
}

TEST(Faulty, NegativeResultMeansThatCIsUntouched) {
  expect_honest_product("stall:delay=1us", Streams::one, true);  // Builds the kernel.
  int faults = 0;
  for (const Streams streams : {Streams::none, Streams::one, Streams::two}) {
    for (const bool uniform : {true, false}) {
      for (const std::string kind :
           {"clFinish", "clFlush", "clGetEventInfo", "clEnqueue*", "clRetainEvent", "command"}) {
        for (int nth = 1; expect_honest_product(kind + ":nth=" + std::to_string(nth), streams, uniform);
             ++nth)
          ++faults;
      }
    }
  }
  EXPECT_GE(faults, 20);
}

TEST(Faulty, FailureThatARefusedStackMetReachesTheNextWait) {
  const Stream stream;
  const DeviceArray<double> data({2});
  const DeviceArray<int> stack({1, 1, 1});
  ASSERT_EQ(accord_mock_find()->arm_fault("command:on=fill", nullptr, 0), 0);
  ASSERT_EQ(c_dbcsr_acc_memset_zero(data.get(), 0, 8, stream), 0);
  EXPECT_LT(libsmm_acc_process(nullptr, stack.get(), 1, dbcsr_type_real_8, data.get(), data.get(), data.get(),
                               1, 1, 1, 80, 1, nullptr, nullptr),
            0);
  EXPECT_THAT(failure(c_dbcsr_acc_stream_sync(stream)), HasSubstr("failed"));
  EXPECT_THAT(data.read(stream), testing::ElementsAre(2));
}

TEST(Faulty, FailureTravelsDownAChainAndStaysWithItsCause) {
  const Stream first, second, third;
  const Event event;
  const DeviceArray<int> data({1});
  ASSERT_EQ(accord_mock_find()->arm_fault("command:on=fill", nullptr, 0), 0);
  ASSERT_EQ(c_dbcsr_acc_memset_zero(data.get(), 0, 4, first), 0);
  ASSERT_EQ(c_dbcsr_acc_event_record(event, first), 0);
  for (const Stream* next : {&second, &third}) {
    ASSERT_EQ(c_dbcsr_acc_stream_wait_event(*next, event), 0);
    ASSERT_EQ(c_dbcsr_acc_event_record(event, *next), 0);
  }
  EXPECT_THAT(failure(c_dbcsr_acc_event_synchronize(event)), HasSubstr("failed on the device"));
  for (const Stream* stream : {&first, &second, &third}) {
    EXPECT_THAT(failure(c_dbcsr_acc_stream_sync(*stream)), HasSubstr("failed on the device"));
  }
}

}  // namespace
}  // namespace accord::test
