// When a kernel runs, and for how long it needs its arguments.
#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "kernels/kernel_order.hpp"
#include "kernels/stack.hpp"

namespace accord::check {
namespace {

const WorkloadPlan kSmallStack = {{{5, 5, 5}}, 20};

Bytes expected_c(const Stack& stack) { return encode(stack.workload.expected(), stack.workload.plan.type); }

// What the array holds while it is not ready. A stack must be valid at all times, since controls do run it.
Bytes unready(const Stack& stack, const DeviceArray& array) {
  return &array == &stack.entries ? stack.other_device_entries() : Bytes(array.contents().size());
}

}  // namespace

CHECK(LaunchKeepsItsPlace, "KERNEL-IN-STREAM-ORDER", .time_factor = 3) {
  const Stack stack = warmed_up(kSmallStack);
  const Stream stream;
  const Stream other;
  const Event event;
  Ordering ordering(3);
  const auto behind = [&](Trial& trial) -> const Stream& {
    trial.order([] {});
    return trial.control() ? other : stream;
  };
  const auto finish = [&](Trial& trial) {
    other.sync();
    stream.sync();
    trial.expect(read(stack.c.span()), expected_c(stack), "C");
  };

  using Input = std::pair<std::string, const DeviceArray*>;
  for (const Input& input :
       {Input{"the stack", &stack.entries}, {"A", &stack.a}, {"B", &stack.b}, {"C", &stack.c}}) {
    const DeviceArray& array = *input.second;
    const HostMemory ready(array.contents());
    const HostMemory spoiled(unready(stack, array));
    ordering.expect_ordered("an upload of " + input.first + ", then a launch", [&](Trial& trial) {
      stack.c.restore();
      write(array.span(), spoiled.bytes());
      trial.hold(stream);
      stream.upload(array.span(), ready);
      stack.launch(behind(trial));
      finish(trial);
    });
    if (&array == &stack.c) continue;
    ordering.expect_ordered("a launch, then an upload over " + input.first, [&](Trial& trial) {
      stack.c.restore();
      trial.hold(stream);
      stack.launch(stream);
      behind(trial).upload(array.span(), spoiled);
      finish(trial);
      array.restore();
    });
  }

  // Each of these may take another path through a backend.
  for (const WorkloadPlan& plan : unusual_plans()) {
    if (is_dbm() && plan.type != dbcsr_type_real_8) continue;
    const Stack unusual{Workload(plan)};
    if (!unusual.launch(Stream())) continue;
    expect_kernel_between_copies({plan.text(), unusual.a, unusual.c, expected_c(unusual),
                                  [&](const Stream& on) { unusual.launch(on); }});
  }

  // A long kernel as well, which shows a backend that runs it on a hidden queue and waits only beforehand.
  const Stack heavy = warmed_up({{{13, 13, 13}}, 10000});
  const Bytes heavy_c = expected_c(heavy);
  const HostMemory heavy_result(heavy_c.size());
  for (const bool by_event : {false, true}) {
    ordering.expect_ordered(by_event ? "a launch, then a record" : "a launch, then a download of C",
                            [&](Trial& trial) {
                              heavy.c.restore();
                              trial.hold(stream);
                              heavy.launch(stream);
                              if (by_event) stream.record(event);
                              if (by_event) trial.order([&] { other.wait(event); });
                              const Stream& reader = by_event ? other : behind(trial);
                              reader.download(heavy_result, heavy.c.span());
                              reader.sync();
                              trial.expect(heavy_result.bytes(), heavy_c, "C");
                              runtime().sync_device();
                            });
  }
}

CHECK(EveryWaitKnowsLaunches, "KERNEL-COVERED-BY-WAITS", .time_factor = 4) {
  constexpr int kLaunches = 6;
  start_kernels();
  bool any_accepted = false;
  // Large blocks often go to a BLAS library, which has queues of its own.
  for (const WorkloadPlan& plan : {WorkloadPlan{{{13, 13, 13}}, 1000}, {{{81, 81, 81}}, 3, 2}}) {
    const Stack stack{Workload(plan)};
    if (!stack.launch(Stream())) continue;
    any_accepted = true;
    const auto launch = [&](const Stream& stream) {
      for (int repeat = 0; repeat < kLaunches; ++repeat) stack.launch(stream);
    };
    const Bytes expected = encode(stack.workload.expected(kLaunches), plan.type);
    expect_waits_cover_kernel({"launches of " + plan.kind(), stack.a, stack.c, expected, launch});
  }
  if (!any_accepted) not_applicable("every stack was declined");
}

CHECK(FreedInputsStayWithTheirLaunch, "KERNEL-KEEPS-FREED-INPUTS", .time_factor = 3) {
  const Stack stack = warmed_up(kSmallStack);
  const Stream stream;
  const Stream other;
  Ordering ordering(3);
  using Input = std::tuple<std::string, const DeviceArray*, Byte * Operands::*>;
  for (const Input& input : {Input{"A", &stack.a, &Operands::a},
                             {"B", &stack.b, &Operands::b},
                             {"the stack", &stack.entries, &Operands::entries}}) {
    const DeviceArray& array = *std::get<1>(input);
    const HostMemory spoiled(unready(stack, array));
    ordering.expect_ordered("a launch, after which " + std::get<0>(input) + " was freed", [&](Trial& trial) {
      stack.c.restore();
      std::vector<DeviceMemory> blocks;
      Operands operands = stack.operands();
      operands.*std::get<2>(input) = blocks.emplace_back(array.contents()).data();
      trial.hold(stream);
      launch_products(stack.workload.plan, operands, stream, stream);
      trial.order([&] { replace_by_successors(blocks); });
      for (const DeviceMemory& block : blocks) other.upload(block, spoiled);
      other.sync();
      stream.sync();
      trial.expect(read(stack.c.span()), expected_c(stack), "C");
    });
  }
}

CHECK(HostStackIsFreeOnReturn, "KERNEL-HOST-ARRAY-REUSABLE", .time_factor = 3) {
  start_kernels();
  const Stream stream;
  Ordering ordering(3);
  bool any_accepted = false;
  // Mixed and large shapes are where a backend has a use for the host's copy.
  for (const WorkloadPlan& plan :
       {kSmallStack, {{{4, 4, 4}, {6, 6, 6}}, 20}, {{{81, 5, 7}}, 20}, {{{81, 81, 81}}, 3}}) {
    const Stack stack{Workload(plan)};
    if (!stack.launch(Stream())) continue;
    any_accepted = true;
    ordering.expect_ordered(stack.workload.plan.text() + ", with the host stack changed on return",
                            [&](Trial& trial) {
                              stack.c.restore();
                              stack.restore_host_entries();
                              trial.filler().hold_watched(stream);
                              stack.launch(stream);
                              stack.spoil_host_entries();
                              trial.expect_still_held();
                              stream.sync();
                              trial.expect(read(stack.c.span()), expected_c(stack), "C");
                            });
  }
  if (!any_accepted) not_applicable("every stack was declined");
}

CHECK(LaunchReturnsEarly, "KERNEL-DOES-NOT-BLOCK", .time_factor = 3) {
  const Stack stack = warmed_up(kSmallStack);
  const Stream stream;
  expect_no_blocking(
      "a launch", [&](Filler& filler) { filler.hold_watched(stream); }, [&] { stack.launch(stream); });
}

CHECK(SecondStreamIsOrderedToo, "SMM-TWO-STREAMS", .time_factor = 3) {
  const Stack stack = warmed_up(kSmallStack);
  const HostMemory ready(stack.c.contents());
  const HostMemory result(ready.size());
  const Stream stack_stream;
  const Stream c_stream;
  const UnreportedRace either_answer_is_allowed;
  expect_ordered("an upload of C, a launch and a download of C", [&](Trial& trial) {
    write(stack.c.span(), unready(stack, stack.c));
    trial.hold(c_stream);
    c_stream.upload(stack.c.span(), ready);
    trial.order([] {});
    stack.launch(stack_stream, trial.control() ? stack_stream : c_stream);
    c_stream.download(result, stack.c.span());
    stack_stream.sync();
    c_stream.sync();
    trial.expect(result.bytes(), expected_c(stack), "C");
  });
}

}  // namespace accord::check
