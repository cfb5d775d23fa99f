#include "programs/patterns.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kLargestPattern = 128 * kKiB;

void add_case(Drafter& drafter, Op op, int pattern, std::size_t size, std::optional<std::size_t> stray) {
  Step copy = drafter.draw_plain(op, drafter.random.among(kHostKinds));
  if (op == Op::copy) copy.operands[1].buffer = (copy.operands[0].buffer + 1) % kKernelBuffers;
  for (Step::Place& place : copy.operands) place = {place.buffer, 0, size};
  drafter.refresh(copy.operands[0], copy);
  const bool from_device = operation(op).operands[1].side == Side::device;
  const Step::Place written = {from_device ? kKernelBuffers + 2 : copy.operands[1].buffer, 0, size};
  drafter.add({.op = Op::host_write, .operands = {written}, .value = -1 - pattern});
  if (stray)
    drafter.add({.op = Op::host_write, .operands = {{{written.buffer, *stray, 1}}}, .value = pattern});
  if (from_device) drafter.add({.op = Op::upload, .operands = {copy.operands[1], written}});
  drafter.add(copy);
  drafter.download(copy.operands[0], copy);
  drafter.add({.op = Op::stream_sync});
}

// The halves change places, or one byte changes.
void add_near_repeats(Drafter& drafter, Op op, std::size_t size) {
  Step copy = drafter.draw_plain(op, drafter.random.among(kHostKinds));
  for (Step::Place& place : copy.operands) place = {place.buffer, 0, size};
  const auto write = [&](std::size_t offset, std::size_t length, int seed) {
    drafter.add(
        {.op = Op::host_write, .operands = {{{copy.operands[1].buffer, offset, length}}}, .value = seed});
  };
  for (const bool swaps : {true, false}) {
    write(0, size / 2, 0), write(size / 2, size / 2, 1);
    drafter.add(copy);
    if (swaps) write(0, size / 2, 1), write(size / 2, size / 2, 0);
    if (!swaps) write(size / 3, 1, -1);
    drafter.add(copy);
    drafter.download(copy.operands[0], copy);
  }
}

}  // namespace

Program draw_patterns(Drafter drafter) {
  drafter.add_plain_buffers(kLargestPattern);
  drafter.program.buffers.push_back({Buffer::Kind::pinned, kLargestPattern});
  drafter.make_objects();
  for (const Op op : drafter.data_operations()) {
    if (operation(op).is_copy() && operation(op).operands[1].side == Side::host) {
      for (const std::size_t size : {std::size_t{32}, kSmall, kLargestPattern})
        add_near_repeats(drafter, op, size);
    }
    for (int pattern = 0; pattern < std::ssize(kPatterns) && operation(op).is_copy(); ++pattern) {
      for (const std::size_t size : {std::size_t{8}, std::size_t{67}, kSmall, kLargestPattern}) {
        add_case(drafter, op, pattern, size, std::nullopt);
        add_case(drafter, op, pattern, size, drafter.random.among({size - 1, drafter.random.below(size)}));
      }
    }
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
