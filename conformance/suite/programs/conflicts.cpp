#include "programs/conflicts.hpp"

namespace accord::check {
namespace {

// A command of this size is still running when the next one arrives.
constexpr std::size_t kSlowSize = 4 * kMiB;

struct Ranges {
  std::size_t earlier;
  std::size_t later;
  // From the start of the earlier range to that of the later.
  std::ptrdiff_t shift;
};

constexpr std::array<Ranges, 9> kRanges = {{{64, 64, 0},
                                            {23, 23, 0},
                                            {64, 128, -64},
                                            {2048, 128, 1024},
                                            {256, 2048, -1024},
                                            {128 * kKiB, 128 * kKiB, 0},
                                            {kSlowSize, 200, kSlowSize - 1000},
                                            {8, 8, 0},
                                            {64, 1, 63}}};

struct Conflict {
  Op earlier;
  Op later;
  std::pair<int, int> operands;
  Ranges ranges;
  // None for the same stream.
  std::optional<WaitKind> wait;
  HostKind host = HostKind::pinned;
};

// The two steps have a half of each buffer, but for where they meet.
Step draw_in_half(Drafter& drafter, Op op, HostKind host, std::size_t size, int half) {
  Step step = drafter.draw_plain(op, host);
  if (op == Op::copy) step.operands[1].buffer = 1 - step.operands[0].buffer;
  for (Step::Place& place : step.operands)
    place = {place.buffer,
             half * (kSlowSize + 4 * kSmall) + kSmall + drafter.random.below(64) * (size % 8 == 0 ? 64 : 1),
             size};
  return step;
}

void add_conflict(Drafter& drafter, const Conflict& conflict) {
  Step earlier = draw_in_half(drafter, conflict.earlier, conflict.host, conflict.ranges.earlier, 0);
  Step later = draw_in_half(drafter, conflict.later, conflict.host, conflict.ranges.later, 1);
  const Step::Place met = earlier.operands[conflict.operands.first];
  later.operands[conflict.operands.second] = {met.buffer, met.offset + conflict.ranges.shift,
                                              conflict.ranges.later};
  // Where they meet, and at the other ends of those bytes.
  const std::size_t skipped = std::max<std::ptrdiff_t>(conflict.ranges.shift, 0);
  const auto part_of = [&](Step::Place place) {
    return Step::Place{place.buffer, place.offset + skipped, place.size - skipped};
  };
  for (std::size_t i = 0; i < operation(earlier.op).operands.size(); ++i)
    drafter.refresh(part_of(earlier.operands[i]), {});
  for (std::size_t i = 0; i < operation(later.op).operands.size(); ++i)
    drafter.refresh(later.operands[i], {});
  drafter.add({.op = Op::stream_sync});
  earlier.stream = 0, earlier.holds = conflict.wait ? 2 : 1;
  later.stream = conflict.wait ? 1 : 0, later.wait = conflict.wait.value_or(WaitKind::stream_sync);
  // A call with no stream has no other stream to be on, and so is on another thread, which takes time.
  if (conflict.wait && operation(later.op).call != nullptr && !operation(later.op).takes_stream())
    later.thread = 1, earlier.holds = 4;
  drafter.add(earlier);
  if (later.wait == WaitKind::earlier_record) drafter.add({.op = Op::record, .event = later.event});
  drafter.add(later);
  drafter.add({.op = Op::device_sync});
  drafter.download(later.operands[0], {});
  drafter.download(part_of(earlier.operands[0]), {});
}

void add_conflicts(Drafter& drafter, Op earlier, Op later, std::pair<int, int> operands) {
  if (operation(later).call == nullptr) {
    for (int wait = 0; wait < kWaitKinds; ++wait) {
      for (const HostKind host : kHostKinds)
        add_conflict(drafter, {earlier, later, operands, kRanges.at(wait % 2 == 0 ? 0 : 3),
                               static_cast<WaitKind>(wait), host});
    }
    return;
  }
  for (const Ranges& ranges : kRanges) {
    add_conflict(drafter, {earlier, later, operands, ranges, std::nullopt});
    if (ranges.earlier != kSlowSize)
      add_conflict(drafter, {earlier, later, operands, ranges, WaitKind::stream_wait});
    // Stream order protects pageable memory only by a recommendation.
    if (drafter.program.recommended && operation(later).operands[operands.second].side == Side::host)
      add_conflict(drafter, {earlier, later, operands, ranges, std::nullopt, HostKind::pageable});
  }
}

void add_full_batch(Drafter& drafter, int commands, WaitKind wait) {
  const int holds = 2 + commands / 40, first = holds * kPiecesPerHold + 1;
  const Step::Place watched = {0, 0, 64};
  drafter.refresh({1, 0, 64}, {.stream = 1});
  for (const Op idle : {Op::device_sync, Op::stream_sync}) drafter.add({.op = idle});
  for (int count = first; count < commands; ++count)
    drafter.add({.op = Op::zero, .operands = {{{2, 0, 64}}}, .holds = count == first ? holds : 0});
  drafter.add({.op = Op::copy, .operands = {watched, {1, 0, 64}}});
  drafter.download(watched, {.stream = 1, .wait = wait});
}

}  // namespace

Program draw_conflicts(Drafter drafter, Op earlier) {
  drafter.streams = 2;
  for (const Buffer::Kind kind :
       {Buffer::Kind::device, Buffer::Kind::device, Buffer::Kind::pinned, Buffer::Kind::pageable})
    drafter.add_buffer(kind, kSlowSize + 256 * kKiB);
  drafter.make_objects();
  drafter.fill_buffers();
  for (const Op later : drafter.data_operations()) {
    // Calls with no stream wait for it only by a recommendation, and all else is required.
    const bool streamless = operation(later).call != nullptr && !operation(later).takes_stream();
    for (int overlap = 0; overlap < kOverlaps; ++overlap) {
      for (const std::pair<int, int>& operands :
           Drafter::meeting_points(earlier, later, static_cast<Overlap>(overlap))) {
        const bool on_host = operation(later).operands[operands.second].side == Side::host;
        if (drafter.program.recommended ? streamless != on_host && operation(later).call != nullptr
                                        : !streamless)
          add_conflicts(drafter, earlier, later, operands);
      }
    }
  }
  return std::move(drafter.program);
}

Program draw_full_batches(Drafter drafter) {
  drafter.streams = 2;
  drafter.add_plain_buffers(kSmall);
  drafter.make_objects();
  drafter.fill_buffers();
  for (int power = 16; power <= 1024; power *= 2) {
    // A record is one more command to some backends.
    for (const WaitKind wait : {WaitKind::event_sync, WaitKind::stream_wait}) {
      for (const int commands : {power - 1, power}) add_full_batch(drafter, commands, wait);
    }
    for (const WaitKind wait : {WaitKind::stream_sync, WaitKind::device_sync})
      add_full_batch(drafter, power, wait);
    add_full_batch(drafter, power + 1, static_cast<WaitKind>(drafter.random.below(kWaitKinds)));
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
