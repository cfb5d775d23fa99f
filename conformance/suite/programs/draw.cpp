#include "harness/bytes.hpp"
#include "harness/team.hpp"
#include "programs/program.hpp"

namespace accord::check {
namespace {

constexpr int kStepsPerProgram = 60;

// Each operation as often as it should be drawn, and only where the interface has to support it.
std::vector<Op> weighted_operations(Interface interface) {
  std::vector<std::pair<Op, int>> weights = {
      {Op::host_write, 3},   {Op::host_check, 3},   {Op::upload, 7},      {Op::download, 6},
      {Op::copy, 7},         {Op::zero, 3},         {Op::hold, 5},        {Op::record, 4},
      {Op::wait, 4},         {Op::event_sync, 1},   {Op::stream_sync, 1}, {Op::device_sync, 1},
      {Op::renew_memory, 1}, {Op::renew_stream, 1}, {Op::renew_event, 1}};
  if (interface == Interface::acc) {
    weights.emplace_back(Op::poll, 1);
  } else {
    weights.insert(weights.end(),
                   {{Op::fill, 3}, {Op::sync_upload, 1}, {Op::sync_download, 1}, {Op::sync_memset, 1}});
  }
  std::vector<Op> operations;
  for (const auto& [op, weight] : weights) operations.insert(operations.end(), weight, op);
  return operations;
}

// Empty, tiny, aligned and whole ranges are where the defects are.
std::size_t draw_size(Random& random) {
  const std::array<std::size_t, 6> sizes = {random.below(9),
                                            8 * random.below(512),
                                            random.below(kProgramBufferSize),
                                            random.below(kProgramBufferSize),
                                            std::size_t{1} << random.below(14),
                                            kProgramBufferSize};
  return sizes[random.below(sizes.size())];
}

std::size_t draw_offset(Random& random, std::size_t size) {
  const std::size_t room = kProgramBufferSize - size;
  const std::array<std::size_t, 4> offsets = {0, room, random.below(room + 1),
                                              random.below(room + 1) / 8 * 8};
  return offsets[random.below(offsets.size())];
}

// The step before, with one thing changed or moved on. Backends merge and cache such neighbours.
Step echo_of(Step step, const Step& fresh, Random& random) {
  const auto move_on = [&](std::size_t& offset, std::size_t gap) {
    if (offset + gap + 2 * step.size <= kProgramBufferSize) offset += step.size + gap;
  };
  const std::size_t gap = 8 * random.below(4);
  switch (random.below(8)) {
    case 0:
      step.stream = fresh.stream;
      break;
    case 1:
      step.to = fresh.to, step.event = fresh.event;
      break;
    case 2:
      step.from = fresh.from;
      break;
    case 3:
      step.op = fresh.op;
      break;
    case 4:
      move_on(step.to_offset, 0), move_on(step.from_offset, gap);
      break;
    case 5:
      move_on(step.to_offset, gap), move_on(step.from_offset, 0);
      break;
    case 6:
      step.size =
          std::min({fresh.size, kProgramBufferSize - step.to_offset, kProgramBufferSize - step.from_offset});
      break;
    default:
      step.thread = fresh.thread;
  }
  step.value = fresh.value;
  return step;
}

}  // namespace

std::vector<Step> draw_steps(std::uint64_t seed, Interface interface) {
  const std::vector<Op> operations = weighted_operations(interface);
  Random random(Random(seed).next());
  const bool threaded = seed % 4 == 3;
  const std::size_t echoes_in_four = seed % 3;
  std::vector<Step> steps;
  while (steps.size() < kStepsPerProgram) {
    Step step;
    step.op = operations[random.below(operations.size())];
    step.stream = random.below(kProgramStreams);
    step.event = random.below(kProgramEvents);
    step.to = random.below(kProgramBuffers);
    step.from = random.below(kProgramBuffers);
    step.size = draw_size(random);
    step.to_offset = draw_offset(random, step.size);
    step.from_offset = draw_offset(random, step.size);
    step.value = random.below(256);
    step.ordering = random.below(12);
    step.thread = threaded ? static_cast<int>(random.below(kTeamSize)) : -1;
    if (!steps.empty() && random.below(4) < echoes_in_four) step = echo_of(steps.back(), step, random);
    const bool overlaps =
        step.to_offset < step.from_offset + step.size && step.from_offset < step.to_offset + step.size;
    if (step.op == Op::copy && step.to == step.from && overlaps) step.from = (step.to + 1) % kProgramBuffers;
    steps.push_back(step);
  }
  return steps;
}

}  // namespace accord::check
