#include "checkers/contents.hpp"

#include <algorithm>
#include <cstring>

namespace accord::mock {
namespace {

// The first stretch of the range that is not covered; empty if there is none.
std::pair<const std::byte*, const std::byte*> first_gap(const SpanSet& ranges, const std::byte* start,
                                                        const std::byte* end) {
  for (const Span& covered : overlapping(ranges, Span(start, end))) {
    if (covered.lower() > start) return {start, covered.lower()};
    start = std::min(covered.upper(), end);
  }
  return {start, end};
}

// A copy makes no use of its bytes, and growing a buffer by one is common. Unwritten bytes stay so.
bool passes_on_unwritten(const Command& command) {
  return command.kind == CommandKind::copy && command.accesses.size() == 2 &&
         tracks_writes(command.accesses[0].storage) && tracks_writes(command.accesses[1].storage);
}

std::pair<const Access&, const Access&> source_and_target(const Command& copy) {
  const bool source_first = copy.accesses[1].write;
  return {copy.accesses[source_first ? 0 : 1], copy.accesses[source_first ? 1 : 0]};
}

void report_unwritten(Journal& journal, const CommandSummary& operation, const StorageHistory& history,
                      const std::byte* start, const std::byte* end) {
  if (operation.muted) return;
  Finding finding = finding_about("READ-UNWRITTEN", &history, start, end, {operation.step("read")});
  finding.level = Level::warning;
  finding.cure = "Nothing has written them, and new device memory holds anything. Fill or upload them first.";
  journal.report(finding);
}

void pass_on_unwritten(const Command& command) {
  const auto [source, target] = source_and_target(command);
  // A copy, since the two may be one buffer.
  const SpanSet written = history_of(*source.storage).written & span_of(source.data, source.size);
  for (const Span& part : written) {
    history_of(*target.storage)
        .written.add(span_of(target.data + (part.lower() - source.data), size_of(part)));
  }
}

}  // namespace

bool tracks_writes(const Storage* storage) {
  return storage != nullptr && storage->kind == Storage::Kind::device && !storage->initialised;
}

void check_unwritten(Journal& journal, const Command& command) {
  if (passes_on_unwritten(command)) return pass_on_unwritten(command);
  const CommandSummary& operation = summary_of(command);
  for (const bool writes : {false, true}) {
    for (const Access& access : command.accesses) {
      const Storage* storage = access.storage;
      if (!tracks_writes(storage)) continue;
      if (access.write != writes || access.size == 0 ||
          (!writes && (command.kind == CommandKind::map || command.kernel)))
        continue;
      StorageHistory& history = history_of(*storage);
      if (writes) {
        history.written.add(span_of(access.data, access.size));
        continue;
      }
      const auto [start, end] = first_gap(history.written, access.data, access.data + access.size);
      // A rectangle may take only the part that was written.
      if (start == end || (!access.exact && end - start < std::ptrdiff_t(access.size))) continue;
      report_unwritten(journal, operation, history, start, end);
    }
  }
}

void mark_defined(const Command& command) {
  if (summary_of(command).ran_exactly) return;
  std::vector<exact::ByteSet::Range> gaps;
  if (passes_on_unwritten(command) && command.failure == 0) {
    const auto [source, target] = source_and_target(command);
    const StorageHistory& from = history_of(*source.storage);
    const exact::ByteSet::Range range = from.offsets_of(source.data, source.size);
    for (auto gap = from.defined.first_gap(range); !gap.empty();
         gap = from.defined.first_gap({gap.end, range.end}))
      gaps.push_back(history_of(*target.storage)
                         .offsets_of(target.data + (gap.start - range.start), gap.end - gap.start));
  }
  for (const Access& access : command.accesses) {
    if (!access.write || !tracks_writes(access.storage)) continue;
    StorageHistory& history = history_of(*access.storage);
    history.defined.add(history.offsets_of(access.data, access.size));
    for (const exact::ByteSet::Range& gap : gaps) history.defined.remove(gap);
  }
}

void check_wholly_unwritten(Journal& journal, const Command& command) {
  for (const Access& access : command.accesses) {
    if (access.write || !tracks_writes(access.storage)) continue;
    const StorageHistory& history = history_of(*access.storage);
    if (history.defined.first_run(history.offsets_of(access.data, access.size)).empty())
      report_unwritten(journal, summary_of(command), history, access.data, access.data + access.size);
  }
}

void check_overrun(Journal& journal, const Command& command) {
  const CommandSummary& operation = summary_of(command);
  for (const Access& access : command.accesses) {
    if (!access.write || !access.storage->pages || access.storage->freed) continue;
    std::byte* guard = access.storage->data + access.storage->extent;
    if (guard[0] == poison().fresh && std::memcmp(guard, guard + 1, Pages::kGuard - 1) == 0) continue;
    const auto changed = [](std::byte value) { return value != poison().fresh; };
    std::byte* start = std::find_if(guard, guard + Pages::kGuard, changed);
    std::byte* end = guard + Pages::kGuard;
    while (!changed(end[-1])) --end;
    std::fill(start, end, poison().fresh);
    Finding finding = finding_about("KERNEL-WRITES-PAST-END", &history_of(*access.storage), start, end,
                                    {operation.step("write")});
    finding.cure = "They lie behind the buffer. Check the kernel's bounds against the size of the launch.";
    if (!operation.muted) journal.report(finding);
  }
}

}  // namespace accord::mock
