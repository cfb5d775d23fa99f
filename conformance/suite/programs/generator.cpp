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

// Backwards, so that whatever the first life left behind meets the same calls in another order.
void repeat_after_restart(std::vector<Step>& steps, int with_libsmm) {
  const std::vector<Step> first_life = steps;
  steps.push_back({.op = Op::finalize, .value = with_libsmm});
  steps.insert(steps.end(), first_life.rbegin(), first_life.rend());
}

// What a backend may keep scratch memory for, and have to replace it.
std::vector<Step> variants_of(Drafter& drafter, Op op) {
  std::vector steps = {drafter.draw_plain(op), drafter.draw_plain(op, HostKind::pageable)};
  if (operation(op).fails) steps[1].value = steps[0].value + 1;
  if (!operation(op).is_kernel()) return steps;
  for (const WorkPlan& plan : {WorkPlan{op, dbcsr_type_real_8, {{4, 4, 4}, {5, 5, 5}}, 9},
                               {op, dbcsr_type_real_8, {{4, 4, 4}, {5, 5, 5}}, 30},
                               {op, dbcsr_type_real_8, {{2, 81, 2}}, 3}})
    steps.push_back(drafter.draw(op, {.alignment = 64, .work = draw_work(drafter.random, plan)}));
  return steps;
}

}  // namespace

Generator::Generator(const Job& job, Family family) : job_(job), family_(family) {
  if (is_mixed()) pairs_.emplace(drafter(-1));
  designed_ = catalogue();
}

Drafter Generator::drafter(int number) const {
  const std::uint64_t seed = Random(job_.seed).next() + 64 * static_cast<std::uint64_t>(number) +
                             8 * static_cast<std::uint64_t>(job_.interface) +
                             static_cast<std::uint64_t>(family_);
  Drafter drafter(seed, fmt::format("program {}", number), job_.interface, family_ == Family::recommended);
  // CUDA's kernels need the threads of a team, each of which has a BLAS handle.
  if (family_ == Family::recommended && !has_kernels() && number % 3 == 0)
    drafter.program.threads = number % 9 == 6 ? ThreadKind::leaders : ThreadKind::plain;
  if (family_ == Family::refusals) drafter.allow_failures();
  return drafter;
}

// Every thread of a team makes each kind of call for the first time at once, on objects of its own.
Program Generator::first_calls(int number) const {
  Drafter own = drafter(number);
  own.add_plain_buffers(kPlainBufferSize);
  own.make_objects();
  for (const Op op : own.operations()) own.add(own.draw_plain(op));
  Program team = own.program;
  team.buffers.clear(), team.steps.clear();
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
  hot.add_plain_buffers(kLargestDrawnOperand + kKernelSlack);
  const Op op = hot.multiplication();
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

Catalogue Generator::catalogue() const {
  const Drafter sample = drafter(0);
  if (is_mixed()) return job_.quick || job_.on_mock ? Catalogue() : long_programs(sample, job_.interface);
  if (family_ == Family::repeats) return repeat_programs(sample, job_.on_mock);
  if (family_ == Family::rows) return row_programs(job_.on_mock);
  if (family_ == Family::shapes) return shape_programs(sample, job_.seed, job_.on_mock);
  Catalogue refusals = {draw_refused_turnover};
  for (int count = 0; count < (job_.on_mock ? 1 : 4); ++count) {
    refusals.emplace_back([this, count](const Drafter&) { return first_calls(2 * count); });
    refusals.emplace_back([](Drafter swarm) { return draw_swarm_program(std::move(swarm), kScaleOnMock); });
  }
  return refusals;
}

int Generator::programs() const {
  if (!is_mixed()) return static_cast<int>(designed_.size());
  const int usual = family_ == Family::required ? (has_kernels() ? 100 : 140) : (has_kernels() ? 40 : 84);
  const int with_all_designed = first_pair_program() + 4 * (static_cast<int>(designed_.size()) + 1);
  return job_.on_mock ? usual / 12 : job_.quick ? usual / 15 : std::max(usual, with_all_designed);
}

Program Generator::program(int number) const {
  return is_mixed() ? mixed_program(number) : designed_[number % designed_.size()](drafter(number));
}

// The kinds take turns, so that a short run has some of each.
Program Generator::mixed_program(int number) const {
  const bool restarts = runtime_of(job_.interface) == Interface::acc;
  const int later = number - first_pair_program();
  if (number == 0) return first_calls(0);
  if (later < 0 && family_ == Family::required && !job_.quick) return hot_shapes();
  if (later >= 0 && later % 2 == 0 && later / 2 < pairs_->programs())
    return pairs_->program(later / 2, drafter(number));
  if (later % 4 == 1 || later % 8 == 4) return draw_episodes(drafter(number), job_.on_mock ? 10 : 30);
  const int long_program = later % kProgramsPerEndurance / 4 - 1;
  if (later % 4 == 3 && long_program >= 0 && long_program < std::ssize(designed_))
    return designed_[long_program](drafter(number));
  if (later % kProgramsPerEndurance == 3 && restarts) {
    // Each thread's last call of every kind is its first after a restart.
    Program team = first_calls(number);
    const std::vector<Step> life = team.steps;
    for (const int with_libsmm : {0, 1}) {
      team.steps.push_back({.op = Op::finalize, .value = with_libsmm});
      team.steps.insert(team.steps.end(), life.begin(), life.end());
    }
    return team;
  }
  Program swarm = draw_swarm_program(drafter(number), job_.on_mock ? kScaleOnMock : 1);
  if (later % 16 == 14 && restarts) repeat_after_restart(swarm.steps, later / 16);
  return swarm;
}

std::string Generator::coverage(int programs) const {
  if (!pairs_) return "";
  return fmt::format("{} of {} pairs of conditions",
                     pairs_->pairs_in((programs - first_pair_program() + 1) / 2), pairs_->possible_pairs());
}

// With recommended behaviour, objects are destroyed while they are busy, and by threads that then end.
Program Generator::cycle(const std::vector<Op>& operations, int repeats) const {
  Drafter cycle = drafter(0);
  cycle.add_plain_buffers(kPlainBufferSize);
  cycle.streams = 2;
  for (const Op op : operations) {
    const std::vector<Step> steps = variants_of(cycle, op);
    const bool ends = operation(op).frees() || op == Op::destroy_stream || op == Op::destroy_event;
    const std::size_t begin = cycle.program.steps.size();
    for (int round = 0; round < repeats; ++round) {
      const Step& step = steps.at(round % steps.size());
      if (operation(op).frees() && round % 3 == 0)
        cycle.add({.op = cycle.program.buffers[step.operands[0].buffer].allocation(),
                   .operands = {{{step.operands[0].buffer, 0, past(2 * kMiB)}}}});
      // An object is used before it is destroyed, and an event is recorded before it is waited for.
      if (operation(op).frees()) cycle.refresh({step.operands[0].buffer, 0, kPlainBufferSize}, step);
      if (op == Op::destroy_stream) {
        Step use = cycle.draw_plain(std::array{Op::zero, Op::upload, Op::download}[round % 3],
                                    kHostKinds[round % 2]);
        use.stream = step.stream;
        cycle.add(use);
      }
      if (operation(op).takes_event()) cycle.add({.op = Op::record, .stream = 1 - step.stream});
      if (ends && cycle.program.recommended)
        cycle.program.steps.back().holds = op == Op::destroy_stream ? 4 : 1;
      cycle.add(step);
      // A thread that launches once, and ends.
      if (step.work && round % 2 == 1)
        cycle.program.steps.back().thread = kTeamSize - 1, cycle.add({.op = Op::end_threads});
    }
    for (Step& step : std::span(cycle.program.steps).subspan(begin)) {
      if (cycle.program.threads != ThreadKind::team) step.thread = 1;
    }
  }
  return std::move(cycle.program);
}

}  // namespace accord::check
