#include "programs/generator.hpp"

#include <fmt/format.h>

#include "programs/endurance.hpp"
#include "programs/episodes.hpp"
#include "programs/swarm.hpp"

namespace accord::check {
namespace {

// The mock checks each access of a kernel, and needs no time to pass for a missing wait to show.
constexpr double kScaleOnMock = 0.05;

// The few long programs come once in so many.
constexpr int kProgramsPerEndurance = 400;

constexpr std::size_t kPlainBufferSize = 32 * kKiB;

void add_plain_buffers(Drafter& drafter, std::size_t size) {
  for (int buffer = 0; buffer < kKernelBuffers; ++buffer) drafter.add_buffer(Buffer::Kind::device, size);
  drafter.add_buffer(Buffer::Kind::pinned, size);
  drafter.add_buffer(Buffer::Kind::pageable, size);
}

Step draw_plain(Drafter& drafter, Op op, HostKind host = HostKind::pinned) {
  Traits traits{.size = SizeClass::small, .alignment = 64, .host = host};
  if (operation(op).is_kernel()) traits.work = draw_work(drafter.random, {op, traits.type, {{5, 5, 5}}, 8});
  return drafter.draw(op, traits);
}

Op multiplication_of(Interface interface) {
  return interface == Interface::dbm ? Op::multiply_batch : Op::multiply_stack;
}

// Backwards, so that whatever the first life left behind meets the same calls in another order.
void repeat_after_restart(std::vector<Step>& steps) {
  const std::vector<Step> first_life = steps;
  steps.push_back({.op = Op::finalize});
  steps.insert(steps.end(), first_life.rbegin(), first_life.rend());
}

}  // namespace

Generator::Generator(const Job& job, bool recommended)
    : job_(job), recommended_(recommended), pairs_(drafter(-1)) {}

Drafter Generator::drafter(int number) const {
  const std::uint64_t seed = Random(job_.seed).next() + 16 * static_cast<std::uint64_t>(number) +
                             2 * static_cast<std::uint64_t>(job_.interface) + (recommended_ ? 1 : 0);
  return {seed, fmt::format("program {}", number), job_.interface, recommended_};
}

// Every thread of a team makes each kind of call for the first time at once, on objects of its own.
Program Generator::first_calls() const {
  Drafter own = drafter(0);
  add_plain_buffers(own, kPlainBufferSize);
  own.make_objects();
  for (const Op op : own.operations()) own.add(draw_plain(own, op));
  Program team{.name = own.program.name, .recommended = recommended_};
  const int buffers = static_cast<int>(own.program.buffers.size());
  for (int thread = 0; thread < kTeamSize; ++thread)
    team.buffers.insert(team.buffers.end(), own.program.buffers.begin(), own.program.buffers.end());
  for (Step step : own.program.steps) {
    for (step.thread = 0; step.thread < kTeamSize && step.op != Op::finalize; ++step.thread) {
      step.stream = step.event = step.thread;
      team.steps.push_back(step);
      for (Step::Place& place : step.operands) place.buffer += buffers;
    }
    // A serial call ends the region, so that the next one starts together.
    team.steps.push_back({.op = Op::activate});
  }
  return team;
}

// A backend may change to a faster kernel once a shape has done much work, and compile it meanwhile. Later
// programs meet the same shapes.
Program Generator::hot_shapes() const {
  constexpr int kLaunches = 36;
  Drafter hot = drafter(1);
  add_plain_buffers(hot, kLargestDrawnOperand + kKernelSlack);
  const Op op = multiplication_of(job_.interface);
  for (const Shape shape : {Shape{4, 4, 4}, Shape{5, 5, 5}}) {
    const auto work =
        draw_work(hot.random, {op, dbcsr_type_real_8, {shape}, job_.on_mock ? 100 : kLongestStack});
    Step launch = hot.draw(op, {.alignment = 64, .work = work});
    launch.value = 1;
    for (int count = 0; count < kLaunches; ++count) hot.add(launch);
    hot.download(launch.operands[0], launch);
  }
  return std::move(hot.program);
}

int Generator::first_pair_program() const { return job_.interface == runtime_of(job_.interface) ? 1 : 2; }

// The kinds take turns, so that a short run has some of each.
Program Generator::program(int number) const {
  if (number == 0) return first_calls();
  const int later = number - first_pair_program();
  const bool has_kernels = job_.interface != runtime_of(job_.interface);
  if (later < 0 && !recommended_ && !job_.quick) return hot_shapes();
  if (later >= 0 && later % 2 == 0 && later / 2 < pairs_.programs())
    return pairs_.program(later / 2, drafter(number));
  if (later % 4 == 1) return draw_episodes(drafter(number), job_.on_mock ? 10 : 30);
  const int endurance = later % kProgramsPerEndurance / 4 - 4;
  const bool endures = later % 4 == 3 && endurance >= 0 && !recommended_ && !job_.quick && !job_.on_mock;
  if (endures && has_kernels && endurance == 0)
    return draw_far_blocks(drafter(number), multiplication_of(job_.interface));
  if (endures && !has_kernels && endurance < 6) {
    if (endurance == 0) return draw_crowd(drafter(number), past(2048));
    // Its filler alone moves gigabytes on each stream.
    if (endurance == 1) return draw_episodes(drafter(number), 600, true);
    const Op destroy =
        std::array{Op::destroy_stream, Op::destroy_event, Op::release, Op::release_pinned}.at(endurance - 2);
    return draw_turnover(drafter(number), destroy, operation(destroy).frees() ? past(1024) : past(4096));
  }
  Program swarm = draw_swarm_program(drafter(number), job_.on_mock ? kScaleOnMock : 1);
  if (later % 16 == 15 && runtime_of(job_.interface) == Interface::acc) repeat_after_restart(swarm.steps);
  return swarm;
}

std::string Generator::coverage(int programs) const {
  return fmt::format("{} of {} pairs of conditions",
                     pairs_.pairs_in((programs - first_pair_program() + 1) / 2), pairs_.possible_pairs());
}

Program Generator::cycle(const std::vector<Op>& operations, int repeats) const {
  Drafter cycle = drafter(0);
  add_plain_buffers(cycle, kPlainBufferSize);
  cycle.streams = 2;
  for (const Op op : operations) {
    const std::array steps = {draw_plain(cycle, op), draw_plain(cycle, op, HostKind::pageable)};
    for (int round = 0; round < repeats; ++round) {
      Step step = steps.at(round % 2);
      // An object is used before it is destroyed, and an event is recorded before it is waited for.
      if (operation(op).frees()) cycle.refresh({step.operands[0].buffer, 0, kPlainBufferSize}, step);
      if (op == Op::destroy_stream)
        cycle.add({.op = Op::zero, .stream = step.stream, .operands = {{{0, 0, 64}}}});
      if (operation(op).takes_event()) cycle.add({.op = Op::record, .stream = 1 - step.stream});
      cycle.add(step);
    }
  }
  return std::move(cycle.program);
}

}  // namespace accord::check
