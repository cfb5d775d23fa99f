// When a kernel runs, and for how long it needs its arguments.
#include "checks/common.hpp"
#include "kernels/kernel_order.hpp"
#include "kernels/stack.hpp"
#include "programs/bursts.hpp"

namespace accord::check {
namespace {

constexpr int kFewEntries = 20;

Bytes expected_c(const Stack& stack) { return encode(stack.workload.expected(), stack.workload.plan.type); }

// What the array holds while it is not ready. A stack must be valid at all times, since controls do run it.
Bytes unready(const Stack& stack, const DeviceArray& array) {
  return &array == &stack.entries ? stack.other_device_entries() : Bytes(array.contents().size());
}

}  // namespace

using LaunchOrder = CheckTest;
CHECKS_OF(LaunchOrder);

TEST_P(LaunchOrder, LaunchKeepsItsPlace) {
  COVERS("KERNEL-IN-STREAM-ORDER", .time_factor = 3, .judges_order = true);
  const Stack stack = warmed_up(backend, kFewEntries);
  const Stream stream(backend);
  const Stream other(backend);
  const Event event(backend);
  Ordering ordering(backend);
  const auto finish = [&](Trial& trial) {
    other.sync();
    stream.sync();
    trial.expect(stack.c.bytes(), expected_c(stack), "C");
  };

  using Input = std::pair<std::string, const DeviceArray*>;
  for (const Input& input :
       {Input{"the stack", &stack.entries}, {"A", &stack.a}, {"B", &stack.b}, {"C", &stack.c}}) {
    const DeviceArray& array = *input.second;
    const HostMemory ready(backend, array.contents());
    const HostMemory spoiled(backend, unready(stack, array));
    ordering.expect_ordered("an upload of " + input.first + ", then a launch", [&](Trial& trial) {
      stack.c.restore();
      array.assign(spoiled.bytes());
      trial.hold(stream);
      stream.upload(array.span(), ready);
      stack.launch(trial.behind(stream, other));
      finish(trial);
    });
    if (&array == &stack.c) continue;
    ordering.expect_ordered("a launch, then an upload over " + input.first, [&](Trial& trial) {
      stack.c.restore();
      trial.hold(stream);
      stack.launch(stream);
      trial.behind(stream, other).upload(array.span(), spoiled);
      finish(trial);
      array.restore();
    });
  }

  // Each of these may take another path through a backend.
  for (const WorkloadPlan& plan : unusual_plans()) {
    if (is_dbm(backend) && plan.type != dbcsr_type_real_8) continue;
    const Stack unusual(backend, plan);
    if (!unusual.launch(Stream(backend))) continue;
    expect_kernel_between_copies({plan.text(), unusual.a, unusual.c, expected_c(unusual),
                                  [&](const Stream& on) { unusual.launch(on); }});
  }

  // A long kernel as well, which shows a backend that runs it on a hidden queue and waits only beforehand.
  const Stack heavy = warmed_up(backend, kLongestStack / 3, {13, 13, 13});
  const Bytes heavy_c = expected_c(heavy);
  const HostMemory heavy_result(backend, heavy_c.size());
  for (const bool by_event : {false, true}) {
    ordering.expect_ordered(by_event ? "a launch, then a record" : "a launch, then a download of C",
                            [&](Trial& trial) {
                              heavy.c.restore();
                              trial.hold(stream);
                              heavy.launch(stream);
                              if (by_event) stream.record(event);
                              if (by_event) trial.order([&] { other.wait(event); });
                              const Stream& reader = by_event ? other : trial.behind(stream, other);
                              reader.download(heavy_result, heavy.c.span());
                              reader.sync();
                              trial.expect(heavy_result.bytes(), heavy_c, "C");
                              backend.sync_device();
                            });
  }
}

TEST_P(LaunchOrder, EveryWaitKnowsLaunches) {
  COVERS("KERNEL-COVERED-BY-WAITS", .time_factor = 4, .judges_order = true);
  constexpr int kLaunches = 6;
  backend.start_kernels();
  bool any_accepted = false;
  // Large blocks often go to a BLAS library, which has queues of its own.
  for (const WorkloadPlan& plan : {WorkloadPlan{{{13, 13, 13}}, 1000}, {{{81, 81, 81}}, 3, 2}}) {
    const Stack stack(backend, plan);
    if (!stack.launch(Stream(backend))) continue;
    any_accepted = true;
    const auto launch = [&](const Stream& stream) {
      for (int repeat = 0; repeat < kLaunches; ++repeat) stack.launch(stream);
    };
    const Bytes expected = encode(stack.workload.expected(kLaunches), plan.type);
    expect_waits_cover_kernel({"launches of " + plan.kind(), stack.a, stack.c, expected, launch});
  }
  if (!any_accepted) not_applicable("every stack was declined");
}

TEST_P(LaunchOrder, FreedInputsStayWithTheirLaunch) {
  COVERS("KERNEL-KEEPS-FREED-INPUTS", .time_factor = 3, .judges_order = true);
  const Stack stack = warmed_up(backend, kFewEntries);
  const Stream stream(backend);
  const Stream other(backend);
  Ordering ordering(backend);
  using Input = std::tuple<std::string, const DeviceArray*, Byte * Operands::*>;
  for (const Input& input : {Input{"A", &stack.a, &Operands::a},
                             {"B", &stack.b, &Operands::b},
                             {"the stack", &stack.entries, &Operands::entries}}) {
    const DeviceArray& array = *std::get<1>(input);
    const HostMemory spoiled(backend, unready(stack, array));
    ordering.expect_ordered("a launch, after which " + std::get<0>(input) + " was freed", [&](Trial& trial) {
      stack.c.restore();
      std::vector<DeviceMemory> allocations;
      Operands operands = stack.operands();
      operands.*std::get<2>(input) = allocations.emplace_back(backend, array.contents()).data();
      trial.hold(stream);
      launch_products(stack.workload.plan, operands, stream, stream);
      trial.order([&] { replace_by_successors(allocations); });
      for (const DeviceMemory& allocation : allocations) other.upload(allocation, spoiled);
      other.sync();
      stream.sync();
      trial.expect(stack.c.bytes(), expected_c(stack), "C");
    });
  }
}

TEST_P(LaunchOrder, HostStackIsFreeOnReturn) {
  COVERS("KERNEL-HOST-ARRAY-REUSABLE", .time_factor = 3, .judges_order = true);
  backend.start_kernels();
  const Stream stream(backend);
  bool any_accepted = false;
  // Mixed and large shapes are where a backend has a use for the host's copy.
  for (const WorkloadPlan& plan : {WorkloadPlan{{{5, 5, 5}}, 20},
                                   {{{4, 4, 4}, {6, 6, 6}}, 20},
                                   {{{81, 5, 7}}, 20},
                                   {{{81, 81, 81}}, 3}}) {
    const Stack stack(backend, plan);
    if (!stack.launch(Stream(backend))) continue;
    any_accepted = true;
    const auto hold = [&](Filler& filler) {
      stack.c.restore();
      stack.restore_host_entries();
      filler.hold_watched(stream);
    };
    const auto verify = [&] {
      EXPECT_THAT(stack.c.bytes(), HasBytes(expected_c(stack)))
          << plan.text() + ", with the host stack changed on return: C";
    };
    verify_while_busy(backend, {hold, [&] { stack.launch(stream), stack.spoil_host_entries(); }, verify});
  }
  if (!any_accepted) not_applicable("every stack was declined");
}

TEST_P(LaunchOrder, LaunchReturnsEarly) {
  COVERS("KERNEL-DOES-NOT-BLOCK", .time_factor = 3);
  const Stack stack = warmed_up(backend, kFewEntries);
  const Stream stream(backend);
  expect_no_blocking(backend, "a launch",
                     {[&](Filler& filler) { filler.hold_watched(stream); }, [&] { stack.launch(stream); }});
  if (!HasFailure())
    expect_bursts_do_not_block(backend, {backend.is_acc() ? Op::multiply_stack : Op::multiply_batch});
}

TEST_P(LaunchOrder, SecondStreamIsOrderedToo) {
  COVERS("SMM-TWO-STREAMS", .time_factor = 3, .judges_order = true);
  const Stack stack = warmed_up(backend, kFewEntries);
  const HostMemory ready(backend, stack.c.contents());
  const HostMemory result(backend, ready.size());
  const Stream stack_stream(backend);
  const Stream c_stream(backend);
  const UnreportedRace either_answer_is_allowed(job());
  expect_ordered(backend, "an upload of C, a launch and a download of C", [&](Trial& trial) {
    stack.c.assign(unready(stack, stack.c));
    trial.hold(c_stream);
    c_stream.upload(stack.c.span(), ready);
    stack.launch(stack_stream, trial.behind(c_stream, stack_stream));
    c_stream.download(result, stack.c.span());
    stack_stream.sync();
    c_stream.sync();
    trial.expect(result.bytes(), expected_c(stack), "C");
  });
}

}  // namespace accord::check
