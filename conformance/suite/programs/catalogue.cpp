#include "programs/catalogue.hpp"

#include "programs/census.hpp"
#include "programs/company.hpp"
#include "programs/conflicts.hpp"
#include "programs/endurance.hpp"
#include "programs/episodes.hpp"
#include "programs/giants.hpp"
#include "programs/habits.hpp"
#include "programs/interludes.hpp"
#include "programs/large_sizes.hpp"
#include "programs/last_users.hpp"
#include "programs/lists.hpp"
#include "programs/patterns.hpp"
#include "programs/vigils.hpp"

namespace accord::check {
namespace {

template <class Draw, class... Arguments>
ProgramMaker maker(Draw draw, Arguments... arguments) {
  return [=](Drafter drafter) { return draw(std::move(drafter), arguments...); };
}

void add_interludes(Catalogue& list, const Drafter& sample) {
  for (const Op op : sample.operations()) {
    if (op == Op::wait || operation(op).is_host_wait()) list.push_back(maker(draw_interludes, op));
  }
}

Catalogue long_kernel_programs(const Drafter& sample) {
  const bool required = !sample.program.recommended;
  Catalogue list = {maker(draw_giants, 4 * kMiB), maker(draw_last_users, 448 * kKiB),
                    maker(draw_vigils, required ? past(1024) : past(256), 0, 1)};
  if (!required) {
    list.push_back(maker(draw_shared_factors, sample.multiplication()));
    return list;
  }
  list.push_back(maker(draw_far_blocks, sample.multiplication()));
  list.push_back(maker(draw_corners, sample.multiplication()));
  list.push_back(maker(draw_strides, sample.multiplication()));
  add_interludes(list, sample);
  for (const Op op : sample.commands()) {
    if (operation(op).is_kernel())
      list.insert(list.end(), {maker(draw_lengths, op), maker(draw_backlog, op)});
  }
  list.push_back(maker(draw_giants, 4 * kMiB));
  return list;
}

Program draw_repeats_of_small_numbers(Drafter drafter, Op kernel) {
  drafter.program.small_numbers = true;
  return draw_repeats(std::move(drafter), kernel, 64 * kKiB, 3);
}

Program draw_rush_of(Drafter drafter, ThreadKind threads) {
  drafter.program.threads = threads;
  return draw_rush(std::move(drafter), 24);
}

}  // namespace

Catalogue long_programs(const Drafter& sample, Interface interface) {
  if (sample.has_kernels()) return long_kernel_programs(sample);
  const bool required = !sample.program.recommended;
  Catalogue list = {maker(draw_giants, 4 * kMiB), draw_heirs};
  if (!required) list.insert(list.end(), {draw_orphans, maker(draw_last_users, 32 * kKiB)});
  if (!required || interface == Interface::offload) list.push_back(maker(draw_last_users, 2 * kMiB));
  add_interludes(list, sample);
  if (required) list.emplace_back(draw_laps);
  const int parts = required ? 6 : 1;
  for (int part = 0; part < parts; ++part)
    list.push_back(maker(draw_vigils, required ? past(1024) : past(256), part, parts));
  for (const Op op : sample.commands()) {
    // What a recommendation adds to a fill, it adds to a memset with zero too.
    if (required || op != Op::fill) list.push_back(maker(draw_conflicts, op));
  }
  if (required) list.insert(list.end(), {draw_full_batches, draw_patterns, draw_large_sizes});
  for (const Op destroy : {Op::destroy_stream, Op::destroy_event, Op::release, Op::release_pinned})
    list.push_back(
        maker(draw_turnover, destroy, operation(destroy).frees() || !required ? past(1024) : past(4096)));
  list.insert(list.end(),
              {maker(draw_giants, 16 * kMiB), draw_overlapping_waits,
               maker(draw_rush_of, required ? ThreadKind::team : ThreadKind::leaders), draw_overlapping_waits,
               maker(draw_rush_of, required ? ThreadKind::team : ThreadKind::plain)});
  if (required) {
    // The episodes' filler alone moves gigabytes on each stream.
    list.insert(list.end(),
                {maker(draw_crowd, past(2048)), draw_long_vigil, maker(draw_episodes, 500, true)});
  } else {
    list.push_back(maker(draw_passing_threads, past(1024)));
  }
  return list;
}

Catalogue repeat_programs(const Drafter& sample, bool brief) {
  std::vector<Op> operations = sample.data_operations();
  std::erase_if(operations, [](Op op) { return operation(op).call == nullptr; });
  // Kernels first.
  std::ranges::reverse(operations);
  const std::vector<std::size_t> sizes = brief ? std::vector{64 * kKiB}
                                         : sample.has_kernels()
                                             ? std::vector{64 * kKiB, 64 * kKiB}
                                             : std::vector{2 * kKiB, 160 * kKiB, kMiB + 64};
  Catalogue list;
  for (const std::size_t size : sizes) {
    for (const Op op : operations)
      list.push_back(maker(draw_repeats, op, size, brief ? 2 : size > kMiB ? 9 : past(16)));
  }
  for (const Op op : brief ? std::vector<Op>() : operations) {
    if (operation(op).is_kernel()) list.push_back(maker(draw_repeats_of_small_numbers, op));
    if (operation(op).is_kernel() == sample.has_kernels()) list.push_back(maker(draw_triples, op));
  }
  return list;
}

Catalogue row_programs(bool brief) {
  if (brief) return {maker(draw_rows, 64)};
  return {maker(draw_rows, 64),
          maker(draw_rows, 7),
          maker(draw_rows, 1000),
          maker(draw_rows, 64 * kKiB),
          maker(draw_long_rows, 200, 200 * past(1024)),
          maker(draw_long_rows, 3900, 8 * kMiB),
          maker(draw_long_rows, 60000, 8 * kMiB),
          maker(draw_long_rows, 200000, 64 * kMiB),
          maker(draw_long_rows, 900000, 8 * kMiB),
          maker(draw_deep_row, past(4096))};
}

Catalogue shape_programs(const Drafter& sample, std::uint64_t seed, bool brief) {
  // These have more than 64 shapes.
  constexpr int kFirstParts = 6;
  const Op multiply = sample.multiplication();
  Catalogue list(brief ? kFirstParts : kCensusParts);
  for (int part = 0; part < std::ssize(list); ++part) list[part] = maker(draw_census, multiply, part, seed);
  if (!brief)
    list.insert(list.begin() + kFirstParts, {maker(draw_lookalikes, multiply, Shape{5, 13, 5}),
                                             maker(draw_lookalikes, multiply, Shape{4, 8, 6})});
  return list;
}

}  // namespace accord::check
