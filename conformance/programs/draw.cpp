#include "harness/bytes.hpp"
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
    weights.insert(weights.end(), {{Op::sync_upload, 1}, {Op::sync_download, 1}, {Op::sync_memset, 1}});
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

}  // namespace

std::vector<Step> draw_steps(std::uint64_t seed, Interface interface) {
  const std::vector<Op> operations = weighted_operations(interface);
  Random random(Random(seed).next());
  std::vector<Step> steps(kStepsPerProgram);
  for (Step& step : steps) {
    step.op = operations[random.below(operations.size())];
    step.stream = random.below(kProgramStreams);
    step.event = random.below(kProgramEvents);
    step.to = random.below(kProgramBuffers);
    step.from =
        (step.to + 1 + random.below(kProgramBuffers - (step.op == Op::copy ? 1 : 0))) % kProgramBuffers;
    step.size = draw_size(random);
    step.to_offset = draw_offset(random, step.size);
    step.from_offset = draw_offset(random, step.size);
    step.value = random.below(256);
    step.ordering = random.below(12);
  }
  return steps;
}

}  // namespace accord::check
