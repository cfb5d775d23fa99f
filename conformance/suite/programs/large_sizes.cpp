#include "programs/large_sizes.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kRoundSize = 64 * kMiB;
constexpr std::size_t kPageableSize = 4 * kMiB;

// Only the bytes around the ends are new, and only they are read.
void add_sized(Drafter& drafter, Step step, std::size_t size, std::array<std::size_t, 2> skews = {},
               int times = 1) {
  const std::vector<Operand>& operands = operation(step.op).operands;
  const auto ends_of = [&](Step::Place place) {
    return std::array{Step::Place{place.buffer, 0, 2 * kSmall},
                      Step::Place{place.buffer, place.end() - kSmall, 2 * kSmall}};
  };
  for (std::size_t i = 0; i < operands.size(); ++i) {
    step.operands[i] = {step.operands[i].buffer, kSmall + skews.at(i), size};
    for (const Step::Place end : ends_of(step.operands[i])) drafter.refresh(end, step);
  }
  step.value += drafter.random.between(0, 1);
  for (int time = 0; time < times; ++time) drafter.add(step);
  for (const Step::Place end : ends_of(step.operands[0])) {
    drafter.download(end, step);
    if (operands[0].side == Side::host) drafter.add({.op = Op::host_check, .operands = {end}});
  }
  drafter.add({.op = Op::stream_sync});
}

}  // namespace

Program draw_large_sizes(Drafter drafter) {
  for (const Buffer::Kind kind :
       {Buffer::Kind::device, Buffer::Kind::device, Buffer::Kind::pinned, Buffer::Kind::pageable})
    drafter.add_buffer(kind, (kind == Buffer::Kind::pageable ? kPageableSize : kRoundSize) + 3 * kSmall);
  drafter.make_objects();
  for (const Op op : drafter.data_operations()) {
    for (const HostKind host : Drafter::host_kinds_for(op)) {
      Step step = drafter.draw_plain(op, host);
      if (op == Op::copy) step.operands[1].buffer = 1 - step.operands[0].buffer;
      add_sized(drafter, step, host == HostKind::pinned ? kRoundSize : kPageableSize);
      add_sized(drafter, step, 64, {}, past(256));
      for (const std::size_t size : {kPageableSize - kMiB, 100 * kKiB}) {
        for (const std::array<std::size_t, 2> skews :
             {std::array<std::size_t, 2>{3, 3}, {8, 8}, {0, 5}, {12, 0}}) {
          add_sized(drafter, step, size, skews);
          add_sized(drafter, step, size + drafter.random.between(1, 63), skews);
        }
      }
    }
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
