#include "programs/generator.hpp"

#include <fmt/format.h>

#include "programs/census.hpp"
#include "programs/company.hpp"
#include "programs/conflicts.hpp"
#include "programs/endurance.hpp"
#include "programs/episodes.hpp"
#include "programs/giants.hpp"
#include "programs/habits.hpp"
#include "programs/last_users.hpp"
#include "programs/swarm.hpp"
#include "programs/vigils.hpp"

namespace accord::check {
namespace {

// The mock checks each access of a kernel, and needs no time to pass for a missing wait to show.
constexpr double kScaleOnMock = 0.05;

// The few long programs come once in so many.
constexpr int kProgramsPerEndurance = 400;

constexpr std::size_t kPlainBufferSize = 32 * kKiB;

Op multiplication_of(Interface interface) {
  return interface == Interface::dbm ? Op::multiply_batch : Op::multiply_stack;
}

// Backwards, so that whatever the first life left behind meets the same calls in another order.
void repeat_after_restart(std::vector<Step>& steps, int with_libsmm) {
  const std::vector<Step> first_life = steps;
  steps.push_back({.op = Op::finalize, .value = with_libsmm});
  steps.insert(steps.end(), first_life.rbegin(), first_life.rend());
}

}  // namespace

Generator::Generator(const Job& job, Family family) : job_(job), family_(family) {
  if (is_mixed()) pairs_.emplace(drafter(-1));
  designed_ = is_mixed() ? long_programs() : programs_of_family();
}

Drafter Generator::drafter(int number) const {
  const std::uint64_t seed = Random(job_.seed).next() + 64 * static_cast<std::uint64_t>(number) +
                             8 * static_cast<std::uint64_t>(job_.interface) +
                             static_cast<std::uint64_t>(family_);
  Drafter drafter(seed, fmt::format("program {}", number), job_.interface, family_ == Family::recommended);
  // CUDA's kernels need the threads of a team, each of which has a BLAS handle.
  drafter.program.plain_threads = family_ == Family::recommended && !has_kernels() && number % 3 == 0;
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

std::vector<Generator::Maker> Generator::long_programs() const {
  if (job_.quick || job_.on_mock) return {};
  const Op multiply = multiplication_of(job_.interface);
  const bool required = family_ == Family::required;
  std::vector<Maker> makers = {[](Drafter d) { return draw_giants(std::move(d), 4 * kMiB); }};
  const auto add_vigils = [&](int rounds, int parts) {
    for (int part = 0; part < parts; ++part)
      makers.emplace_back([=](Drafter d) { return draw_vigils(std::move(d), rounds, part, parts); });
  };
  const auto add_last_users = [&](std::size_t size) {
    makers.emplace_back([=](Drafter d) { return draw_last_users(std::move(d), size); });
  };
  if (!required || has_kernels()) add_last_users(has_kernels() ? 448 * kKiB : kPlainBufferSize);
  if (!has_kernels() && (!required || job_.interface == Interface::offload)) add_last_users(2 * kMiB);
  add_vigils(required ? past(1024) : past(256), has_kernels() || !required ? 1 : 6);
  if (has_kernels()) {
    if (!required) return makers;
    makers.emplace_back([=](Drafter d) { return draw_far_blocks(std::move(d), multiply); });
    for (const Op op : drafter(0).commands()) {
      if (operation(op).is_kernel())
        makers.emplace_back([=](Drafter d) { return draw_lengths(std::move(d), op); });
    }
    makers.emplace_back([](Drafter d) { return draw_giants(std::move(d), 4 * kMiB); });
    return makers;
  }
  for (const Op op : drafter(0).commands()) {
    // What a recommendation adds to a fill, it adds to a memset with zero too.
    if (required || op != Op::fill)
      makers.emplace_back([=](Drafter d) { return draw_conflicts(std::move(d), op); });
  }
  if (required) makers.emplace_back(draw_full_batches);
  for (const Op destroy : {Op::destroy_stream, Op::destroy_event, Op::release, Op::release_pinned}) {
    const int rounds = operation(destroy).frees() || !required ? past(1024) : past(4096);
    makers.emplace_back([=](Drafter d) { return draw_turnover(std::move(d), destroy, rounds); });
  }
  makers.emplace_back([](Drafter d) { return draw_giants(std::move(d), 16 * kMiB); });
  for (const bool second : {false, true}) {
    makers.emplace_back(draw_overlapping_waits);
    makers.emplace_back([=](Drafter d) {
      d.program.plain_threads = !required && second;
      return draw_rush(std::move(d), 24);
    });
  }
  if (!required) {
    makers.emplace_back([](Drafter d) { return draw_passing_threads(std::move(d), past(1024)); });
    return makers;
  }
  makers.emplace_back([](Drafter d) { return draw_crowd(std::move(d), past(2048)); });
  makers.emplace_back(draw_long_vigil);
  // Its filler alone moves gigabytes on each stream.
  makers.emplace_back([](Drafter d) { return draw_episodes(std::move(d), 500, true); });
  return makers;
}

std::vector<Generator::Maker> Generator::programs_of_family() const {
  std::vector<Maker> makers;
  const Op multiply = multiplication_of(job_.interface);
  // The mock checks every access of a kernel, and follows every command.
  const bool brief = job_.on_mock;
  if (family_ == Family::repeats) {
    std::vector<Op> operations = drafter(0).data_operations();
    std::erase_if(operations, [](Op op) { return operation(op).call == nullptr; });
    std::ranges::reverse(operations);
    const std::vector<std::size_t> sizes = brief           ? std::vector{64 * kKiB}
                                           : has_kernels() ? std::vector{64 * kKiB, 64 * kKiB}
                                                           : std::vector{2 * kKiB, 160 * kKiB, kMiB + 64};
    for (const std::size_t size : sizes) {
      const int rounds = brief ? 2 : size > kMiB ? 9 : past(16);
      for (const Op op : operations)
        makers.emplace_back([=](Drafter d) { return draw_repeats(std::move(d), op, size, rounds); });
    }
  }
  for (const std::size_t piece : std::array<std::size_t, 4>{64, 7, 1000, 64 * kKiB}) {
    if (family_ == Family::rows && (!brief || piece == 64))
      makers.emplace_back([=](Drafter d) { return draw_rows(std::move(d), piece); });
  }
  for (const std::size_t piece : std::array<std::size_t, 5>{200, 3900, 60000, 200000, 900000}) {
    const std::size_t ring = piece == 200 ? past(1024) * piece : piece == 200000 ? 64 * kMiB : 8 * kMiB;
    if (family_ == Family::rows && !brief)
      makers.emplace_back([=](Drafter d) { return draw_long_rows(std::move(d), piece, ring); });
  }
  if (family_ == Family::rows && !brief)
    makers.emplace_back([](Drafter d) { return draw_deep_row(std::move(d), past(4096)); });
  for (int part = 0; family_ == Family::shapes && part < (brief ? 6 : kCensusParts); ++part) {
    makers.emplace_back(
        [=, seed = job_.seed](Drafter d) { return draw_census(std::move(d), multiply, part, seed); });
    for (const Shape shape :
         part == 5 && !brief ? std::vector<Shape>{{5, 13, 5}, {4, 8, 6}} : std::vector<Shape>())
      makers.emplace_back([=](Drafter d) { return draw_lookalikes(std::move(d), multiply, shape); });
  }
  for (int count = 0; family_ == Family::refusals && count < (brief ? 1 : 4); ++count) {
    makers.emplace_back([this, count](const Drafter&) { return first_calls(2 * count); });
    makers.emplace_back([](Drafter d) { return draw_swarm_program(std::move(d), kScaleOnMock); });
  }
  return makers;
}

int Generator::programs() const {
  if (!is_mixed()) return static_cast<int>(designed_.size());
  const int usual = family_ == Family::required ? (has_kernels() ? 100 : 140) : (has_kernels() ? 40 : 84);
  return usual / (job_.on_mock ? 12 : job_.quick ? 15 : 1);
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
    const std::array steps = {cycle.draw_plain(op), cycle.draw_plain(op, HostKind::pageable)};
    const bool ends = operation(op).frees() || op == Op::destroy_stream || op == Op::destroy_event;
    const std::size_t begin = cycle.program.steps.size();
    for (int round = 0; round < repeats; ++round) {
      const Step& step = steps.at(round % 2);
      // An object is used before it is destroyed, and an event is recorded before it is waited for.
      if (operation(op).frees() && round % 3 == 0)
        cycle.add({.op = cycle.program.buffers[step.operands[0].buffer].allocation(),
                   .operands = {{{step.operands[0].buffer, 0, past(2 * kMiB)}}}});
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
    }
    for (Step& step : std::span(cycle.program.steps).subspan(begin))
      step.thread = cycle.program.plain_threads ? 1 : kSerial;
  }
  return std::move(cycle.program);
}

}  // namespace accord::check
