#include "programs/company.hpp"

namespace accord::check {
namespace {

// Threads that hand over to each other on a busy host lose a time slice or two.
constexpr int kHoldsOfATurn = 8;

enum class Awaited { same_work, later_work_on_its_stream, later_work_elsewhere, later_work_on_new_stream };

// Each piece of work has the buffer and the event of its number. Stream 2 only reads, and 3 comes and goes.
void add_overlap(Drafter& drafter, Op first, Op second, Awaited awaited, int waiter = 0) {
  const auto add = [&](Step step, int thread) {
    step.thread = thread, step.in_turn = true, drafter.add(step);
  };
  const auto start = [&](int stream, int number, int holds) {
    add({.op = Op::copy,
         .stream = stream,
         .operands = {{{number, 0, kSmall}, {2, 0, kSmall}}},
         .holds = holds},
        0);
    add({.op = Op::record, .stream = stream, .event = number}, 0);
  };
  drafter.refresh({2, 0, kSmall}, {});
  drafter.add({.op = Op::device_sync});
  drafter.add({.op = Op::destroy_stream, .stream = 3});
  // Two waits of one kind are the likeliest to be merged, so the first outlasts even slow turns.
  const int holds = (first == second && awaited != Awaited::same_work ? 4 : 1) * kHoldsOfATurn;
  start(0, 0, holds);
  add({.op = first}, 1);
  const int work = awaited == Awaited::same_work ? 0 : 1,
            stream = awaited == Awaited::later_work_elsewhere       ? 1
                     : awaited == Awaited::later_work_on_new_stream ? 3
                                                                    : 0;
  if (work == 1) start(stream, work, (stream == 0 ? 0 : holds) + 2 * kHoldsOfATurn);
  add({.op = second, .stream = second == Op::wait ? 2 : stream, .event = work}, waiter);
  drafter.download({work, 0, kSmall}, {.stream = 2, .thread = waiter});
  drafter.add({.op = Op::stream_sync, .stream = 2, .thread = waiter});
}

}  // namespace

Program draw_overlapping_waits(Drafter drafter) {
  drafter.streams = 3, drafter.events = 2;
  drafter.add_plain_buffers(kSmall);
  drafter.make_objects();
  // A required device synchronize comes between two parallel regions.
  std::vector<Op> waits = {Op::stream_sync, Op::event_sync,
                           drafter.program.recommended ? Op::device_sync : Op::poll};
  std::erase_if(waits, [&](Op op) { return !drafter.offers(op); });
  for (const Op first : waits) {
    add_overlap(drafter, first, Op::wait, Awaited::same_work);
    for (const Op second : waits) {
      add_overlap(drafter, first, second, Awaited::same_work);
      if (first != second && drafter.random.chance(50)) continue;
      add_overlap(drafter, first, second, Awaited::later_work_on_its_stream);
      add_overlap(drafter, first, second, Awaited::later_work_elsewhere);
      // The first thread waits again, for what was queued while it waited.
      if (first == second) add_overlap(drafter, first, second, Awaited::later_work_on_its_stream, 1);
      if (first == second) add_overlap(drafter, first, second, Awaited::later_work_on_new_stream);
    }
  }
  return std::move(drafter.program);
}

Program draw_rush(Drafter drafter, int rounds) {
  // Threads that share few cores meet mostly in a long copy.
  constexpr std::size_t kLongest = 100 * kKiB + 3;
  const std::size_t size = kTeamSize * kLongest * rounds;
  drafter.streams = kTeamSize;
  for (const Buffer::Kind kind :
       {Buffer::Kind::device, Buffer::Kind::device, Buffer::Kind::pinned, Buffer::Kind::pageable})
    drafter.add_buffer(kind, size);
  drafter.make_objects();
  for (const Op op : drafter.data_operations()) {
    const Operation& row = operation(op);
    for (const HostKind host : Drafter::host_kinds_for(op)) {
      for (const std::size_t piece :
           {std::size_t{37}, host == HostKind::pageable ? kLongest : 16 * kKiB + 3}) {
        Step step = drafter.draw_plain(op, host);
        if (op == Op::copy) step.operands[1].buffer = 1 - step.operands[0].buffer;
        for (std::size_t i = 0; i < row.operands.size(); ++i)
          drafter.refresh({step.operands[i].buffer, 0, kTeamSize * piece * rounds}, {});
        drafter.add({.op = Op::device_sync});
        for (int call = 0; call < kTeamSize * rounds; ++call, ++step.value) {
          for (Step::Place& place : step.operands) place = {place.buffer, call * piece, piece};
          step.thread = step.stream = call % kTeamSize;
          drafter.add(step);
        }
        drafter.add({.op = Op::device_sync});
        drafter.download({step.operands[0].buffer, 0, kTeamSize * piece * rounds}, {});
      }
    }
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
