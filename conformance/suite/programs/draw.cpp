#include <algorithm>

#include "programs/program.hpp"

namespace accord::check {
namespace {

constexpr int kStepsPerProgram = 60;
// About five times a program, so that a stream is held for much of the time.
constexpr int kStepsPerHold = 12;

// Each operation as often as it should be drawn.
std::vector<Op> weighted_operations(Interface interface) {
  std::vector<Op> operations;
  for (const Operation& row : all_operations()) {
    if (row.drawn_for(interface)) operations.insert(operations.end(), row.weight, row.op);
  }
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
  Step::Place &to = step.operands[0], &from = step.operands[1];
  const auto move_on = [&](Step::Place& place, std::size_t gap) {
    if (place.offset + gap + 2 * step.size <= kProgramBufferSize) place.offset += step.size + gap;
  };
  const std::size_t gap = 8 * random.below(4);
  switch (random.below(8)) {
    case 0:
      step.stream = fresh.stream;
      break;
    case 1:
      to.buffer = fresh.operands[0].buffer, step.event = fresh.event;
      break;
    case 2:
      from.buffer = fresh.operands[1].buffer;
      break;
    case 3:
      step.op = fresh.op;
      break;
    case 4:
      move_on(to, 0), move_on(from, gap);
      break;
    case 5:
      move_on(to, gap), move_on(from, 0);
      break;
    case 6:
      step.size = std::min({fresh.size, kProgramBufferSize - to.offset, kProgramBufferSize - from.offset});
      break;
    default:
      step.thread = fresh.thread;
  }
  step.value = fresh.value;
  step.held = false;
  return step;
}

void separate_operands(Step& step) {
  Step::Place &to = step.operands[0], &from = step.operands[1];
  if (to.buffer == from.buffer && to.offset < from.offset + step.size && from.offset < to.offset + step.size)
    from.buffer = (to.buffer + 1) % kProgramBuffers;
}

// Each matrix begins a buffer of its own, as DBM may demand. Lists lie behind them, and a list on the host in
// the pageable buffer, which is never in use by the device while the host writes it.
void place_kernel_operands(Step& step, Random& random) {
  const std::vector<Operand>& operands = operation(step.op).operands;
  const std::size_t first_buffer = random.below(kProgramBuffers);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::size_t slot = operands[i].content == Content::numbers ? 0 : 1 + i + random.below(2) * 2;
    step.operands[i].buffer =
        operands[i].side == Side::host ? kPageableBuffer : (first_buffer + i) % kProgramBuffers;
    step.operands[i].offset = slot * kKernelOperandSize;
  }
  step.size = kKernelOperandSize;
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
    step.size = draw_size(random);
    for (Step::Place& place : std::span(step.operands).first(2)) {
      place.buffer = random.below(kProgramBuffers);
      place.offset = draw_offset(random, step.size);
    }
    step.value = random.below(256);
    step.thread = threaded ? static_cast<int>(random.below(kTeamSize)) : -1;
    step.ordering = random.below(12);
    step.held = random.below(kStepsPerHold) == 0;
    if (!steps.empty() && random.below(4) < echoes_in_four) step = echo_of(steps.back(), step, random);
    if (operation(step.op).needs == Needs::disjoint_operands) separate_operands(step);
    if (operation(step.op).is_kernel()) place_kernel_operands(step, random);
    steps.push_back(step);
  }
  return steps;
}

}  // namespace accord::check
