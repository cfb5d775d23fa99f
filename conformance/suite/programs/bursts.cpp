#include "programs/bursts.hpp"

#include <fmt/format.h>

#include "harness/blocking.hpp"
#include "harness/verdict.hpp"

namespace accord::check {
namespace {

// CUDA's own queues end near a thousand entries, of which a memset takes several.
constexpr int kBurst = past(256), kBurstOfRanges = past(64);
// A query queues nothing, and a thread that polls makes many.
constexpr int kBurstOfQueries = past(16384);
constexpr std::size_t kLargeBurstSize = 8 * kMiB;
// The values of the two marks.
enum Moment { kHold = 1, kLook };
// Event 0 is for records, and the threads that wait have this one.
constexpr int kAwaitedEvent = 1;

// With buffers of its own, so that the inputs of the short launches stay as they are.
Step draw_longest_launch(Drafter& drafter, Op op) {
  const auto work = draw_work(drafter.random, {op, dbcsr_type_real_8, {{5, 5, 5}}, kLongestStack});
  Step launch = drafter.draw(op, {.alignment = 64, .work = work});
  for (Step::Place& place : std::span(launch.operands).first(kKernelBuffers)) {
    place.buffer = static_cast<int>(drafter.program.buffers.size());
    drafter.program.buffers.push_back({Buffer::Kind::device, place.end()});
  }
  return launch;
}

Program draw_burst(const Job& job, Op op, bool in_company) {
  Drafter drafter(job.seed, "a burst", job.interface, false);
  Random& random = drafter.random;
  drafter.streams = drafter.events = 2;
  const bool has_ranges = operation(op).moves_data() && !operation(op).is_kernel();
  const std::size_t size = has_ranges && !in_company ? kLargeBurstSize : 32 * kKiB;
  for (int buffer = 0; buffer < (has_ranges ? 2 : kKernelBuffers); ++buffer)
    drafter.add_buffer(Buffer::Kind::device, size);
  drafter.add_buffer(Buffer::Kind::pinned, size);
  drafter.make_objects();
  std::vector<Step> burst(in_company ? 20 : has_ranges ? kBurstOfRanges : kBurst, drafter.draw_plain(op));
  // The mock runs the work for a caller that polls.
  if (op == Op::query && (job.on_mock || !in_company))
    burst.assign(job.on_mock ? 1 : kBurstOfQueries, drafter.draw_plain(op));
  if (operation(op).is_kernel() && !job.on_mock) burst[1] = draw_longest_launch(drafter, op);
  for (std::size_t i = 0; i < burst.size(); ++i) {
    const SizeClass kind = i == 0        ? SizeClass::whole
                           : i % 20 == 1 ? SizeClass::near_power
                                         : static_cast<SizeClass>(i % 2);
    if (has_ranges) burst[i] = drafter.draw(op, {.size = kind, .alignment = random.among(kAlignments)});
    burst[i].stream = op == Op::wait ? 1 : 0;
    burst[i].event = op == Op::record ? 0 : kAwaitedEvent;
  }
  // Once before, so that nothing is left to write, to allocate or to compile.
  drafter.add({.op = Op::record, .event = kAwaitedEvent});
  for (int buffer = 0; buffer < std::ssize(drafter.program.buffers) && has_ranges; ++buffer)
    drafter.add({.op = buffer < 2 ? Op::zero : Op::host_write, .operands = {{{buffer, 0, size}}}});
  if (operation(op).is_kernel()) drafter.add(burst[1]);
  drafter.add(burst.back());
  drafter.add({.op = Op::device_sync});

  const int thread = in_company ? kTeamSize - 1 : kSerial;
  drafter.add({.op = Op::mark, .value = kHold, .thread = thread});
  drafter.add({.op = Op::record, .event = kAwaitedEvent, .thread = thread, .in_turn = true});
  if (in_company) {
    drafter.add({.op = Op::event_sync, .event = kAwaitedEvent, .thread = 1, .in_turn = true});
    drafter.add({.op = Op::stream_sync, .thread = 2, .in_turn = true});
  }
  for (Step& step : burst) step.thread = thread, step.in_turn = true, drafter.add(step);
  drafter.add({.op = Op::mark, .value = kLook, .thread = thread});
  return std::move(drafter.program);
}

}  // namespace

void expect_bursts_do_not_block(Backend& backend, const std::vector<Op>& operations) {
  const Stream held(backend);
  const Event event(backend);
  for (const Op op : operations) {
    // On the mock, a wait is what runs the work.
    for (const bool in_company : backend.job().on_mock ? std::vector{false} : std::vector{false, true}) {
      const Program calls = lower(draw_burst(backend.job(), op, in_company), backend.job().interface, 0);
      const auto run = [&](Filler& filler) {
        BusyOutcome outcome{};
        std::optional<Stopwatch> stopwatch;
        const auto observe = [&](const Step& call, void* const* stream) {
          if (call.op == Op::mark && call.value == kLook) outcome.busy_after = filler.holding();
          if (call.op != Op::mark || call.value != kHold) return;
          stopwatch.emplace();
          filler.hold_watched(held);
          held.record(event);
          backend.wait(*stream, event.handle());
          outcome.busy_before = filler.holding();
        };
        if (const auto difference = interpret(backend, calls, observe))
          blocked("the calls give wrong bytes: " + *difference);
        filler.settle();
        outcome.seconds = stopwatch->seconds();
        return outcome;
      };
      expect_no_blocking(fmt::format("a burst of {}{}", backend.name_of(op),
                                     in_company ? ", while other threads waited," : ""),
                         blocking_of(backend, run, true));
    }
  }
}

}  // namespace accord::check
