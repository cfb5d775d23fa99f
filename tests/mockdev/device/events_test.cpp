#include <future>
#include <thread>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

using AnyEvents = OnMock;

cl_ulong stamp(cl_event event, cl_profiling_info which) {
  return info<cl_ulong>(clGetEventProfilingInfo, event, which);
}

TEST_F(AnyEvents, AWaitListOrdersTwoQueues) {
  cl_mem memory = buffer(16);
  cl_event written = fill(new_queue(), memory, 3, 4);
  barrier(queue, {written});
  EXPECT_THAT(read(memory, 4), Each(3));
  EXPECT_EQ(status_of(written), CL_COMPLETE);
}

TEST_F(AnyEvents, AUserEventHoldsACommandBack) {
  cl_event start = gate();
  cl_event held = fill(queue, buffer(16), 3, 4, {start});
  for (int i = 0; i < 200; ++i) ASSERT_EQ(status_of(held), CL_SUBMITTED);
  ok(clSetUserEventStatus(start, CL_COMPLETE));
  EXPECT_EQ(clSetUserEventStatus(start, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_EQ(clWaitForEvents(1, &held), CL_SUCCESS);
}

TEST_F(AnyEvents, AnAbortedUserEventFailsOnlyThoseThatWaitForIt) {
  cl_mem memory = buffer_of({1, 1});
  cl_event start = gate();
  cl_event held = fill(queue, memory, 3, 1, {start});
  fill(queue, memory, 4, 1, {}, 1);
  ok(clSetUserEventStatus(start, -1));
  EXPECT_EQ(clWaitForEvents(1, &held), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(status_of(held), 0);
  EXPECT_THAT(read(memory, 2), ElementsAre(1, 4));
}

TEST_F(AnyEvents, AnotherThreadMayEndAWait) {
  cl_event start = gate();
  cl_event held = marker(queue, {start});
  const std::uint64_t waits = mock->calls("clWaitForEvents");
  std::thread opener([&] {
    while (mock->calls("clWaitForEvents") == waits) std::this_thread::yield();
    clSetUserEventStatus(start, CL_COMPLETE);
  });
  EXPECT_EQ(clWaitForEvents(1, &held), CL_SUCCESS);
  opener.join();
}

TEST_F(AnyEvents, ACallbackMayEndAWait) {
  cl_event start = gate();
  const auto open = [](cl_event, cl_int, void* user) {
    clSetUserEventStatus(static_cast<cl_event>(user), 0);
  };
  ok(clSetEventCallback(fill(new_queue(), buffer(16), 1, 4), CL_COMPLETE, open, start));
  cl_event held = marker(queue, {start});
  EXPECT_EQ(clWaitForEvents(1, &held), CL_SUCCESS);
}

TEST_F(AnyEvents, CallbacksArriveInOrderBeforeAWaitReturns) {
  std::vector<cl_int> seen;
  cl_event start = gate();
  cl_event event = fill(queue, buffer(16), 1, 4, {start});
  for (const cl_int status : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED}) {
    ok(clSetEventCallback(
        event, status,
        [](cl_event, cl_int now, void* log) { static_cast<std::vector<cl_int>*>(log)->push_back(now); },
        &seen));
  }
  ok(clSetUserEventStatus(start, CL_COMPLETE));
  ok(clFinish(queue));
  EXPECT_THAT(seen, ElementsAre(CL_SUBMITTED, CL_RUNNING, CL_COMPLETE));
}

TEST_F(AnyEvents, ACallbackArrivesThoughTheProgramMakesNoFurtherCall) {
  static std::promise<void> called;
  ok(clSetEventCallback(
      fill(queue, buffer(16), 1, 4), CL_COMPLETE, [](cl_event, cl_int, void*) { called.set_value(); },
      nullptr));
  EXPECT_EQ(called.get_future().wait_for(std::chrono::minutes(2)), std::future_status::ready);
}

TEST_F(AnyEvents, PollingGetsThroughAnHourInFewQueries) {
  arm("stall:delay=1h");
  const std::uint64_t start = mock->now_ns();
  cl_event slow = fill(queue, buffer(16), 1, 4);
  EXPECT_NE(status_of(slow), CL_COMPLETE);
  EXPECT_LT(mock->now_ns() - start, 1'000'000U);
  // A fresh marker each time, as a stream query would make.
  int queries = 0;
  while (status_of(marker(queue)) != CL_COMPLETE) ASSERT_LT(++queries, 50);
  EXPECT_GE(mock->now_ns() - start, kHour);
}

TEST_F(AnyEvents, ProfilingReportsTheVirtualClock) {
  const std::uint64_t before = mock->now_ns();
  arm("stall:delay=1h");
  cl_event event = fill(queue, buffer(4096), 1, 1024);
  cl_ulong unused = 0;
  EXPECT_EQ(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof unused, &unused, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
  ok(clFinish(queue));
  EXPECT_LE(before, stamp(event, CL_PROFILING_COMMAND_QUEUED));
  EXPECT_LT(stamp(event, CL_PROFILING_COMMAND_QUEUED), stamp(event, CL_PROFILING_COMMAND_SUBMIT));
  EXPECT_EQ(stamp(event, CL_PROFILING_COMMAND_SUBMIT) + kHour, stamp(event, CL_PROFILING_COMMAND_START));
  EXPECT_LT(stamp(event, CL_PROFILING_COMMAND_START), stamp(event, CL_PROFILING_COMMAND_END));
  EXPECT_LT(stamp(event, CL_PROFILING_COMMAND_END), mock->now_ns());
}

TEST_F(AnyEvents, AProgramThatNeverWaitsHasABoundedBacklog) {
  cl_mem memory = buffer(4);
  for (cl_uint i = 1; i <= 50'000; ++i)
    ok(clEnqueueFillBuffer(queue, memory, &i, 4, 0, 4, 0, nullptr, nullptr));
  EXPECT_LE(counter(ACCORD_MOCK_PENDING_COMMANDS), 2 * 16384U);
  EXPECT_THAT(read(memory, 1), ElementsAre(50'000));
  EXPECT_EQ(counter(ACCORD_MOCK_PENDING_COMMANDS), 0U);
}

TEST_F(AnyEvents, ThreadsWithTheirOwnQueuesGetTheirOwnData) {
  std::vector<std::future<bool>> results;
  for (cl_uint thread = 0; thread < 8; ++thread) {
    results.push_back(std::async(std::launch::async, [thread] {
      Rig rig;
      cl_mem memory = rig.buffer(64);
      bool right = true;
      for (cl_uint round = 0; round < 200; ++round) {
        rig.fill(rig.queue, memory, thread * 1000 + round, 16);
        right = right && rig.read(memory, 16) == Words(16, thread * 1000 + round);
      }
      return right;
    }));
  }
  for (auto& result : results) EXPECT_TRUE(result.get());
}

TEST_F(AnyEvents, TheOldMarkerAndBarrierCallsWork) {
  cl_mem memory = buffer(4);
  cl_event written = fill(new_queue(), memory, 8, 1);
  cl_event mark = nullptr;
  ok(clEnqueueWaitForEvents(queue, 1, &written));
  ok(clEnqueueBarrier(queue));
  ok(clEnqueueMarker(queue, &mark));
  ok(clWaitForEvents(1, &mark));
  EXPECT_THAT(read(memory, 1), ElementsAre(8));
  EXPECT_EQ(info<cl_uint>(clGetEventInfo, own(mark, clReleaseEvent), CL_EVENT_COMMAND_TYPE),
            cl_uint{CL_COMMAND_MARKER});
  EXPECT_EQ(info<cl_command_queue>(clGetEventInfo, mark, CL_EVENT_COMMAND_QUEUE), queue);
}

}  // namespace
}  // namespace accord::mock::test
