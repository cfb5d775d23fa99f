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

bool tracks_writes(const Storage* storage) {
  return storage != nullptr && storage->kind == Storage::Kind::device && !storage->initialised;
}

// A copy makes no use of its bytes, and growing a buffer by one is common. Unwritten bytes stay so.
bool pass_on_unwritten(const Command& command) {
  if (command.kind != CommandKind::copy || command.accesses.size() != 2) return false;
  const bool source_first = command.accesses[1].write;
  const Access& source = command.accesses[source_first ? 0 : 1];
  const Access& target = command.accesses[source_first ? 1 : 0];
  if (!tracks_writes(source.storage) || !tracks_writes(target.storage)) return false;
  // A copy, since the two may be one buffer.
  const SpanSet written = history_of(*source.storage).written & span_of(source.data, source.size);
  for (const Span& part : written) {
    history_of(*target.storage)
        .written.add(span_of(target.data + (part.lower() - source.data), size_of(part)));
  }
  return true;
}

}  // namespace

void check_unwritten(Journal& journal, const Command& command) {
  if (pass_on_unwritten(command)) return;
  const Operation& operation = operation_of(command);
  for (const bool writes : {false, true}) {
    for (const Access& access : command.accesses) {
      const Storage* storage = access.storage;
      if (!tracks_writes(storage)) continue;
      if (access.write != writes || access.size == 0 || (!writes && command.kind == CommandKind::map))
        continue;
      StorageHistory& history = history_of(*storage);
      if (writes) {
        history.written.add(span_of(access.data, access.size));
        continue;
      }
      const auto [start, end] = first_gap(history.written, access.data, access.data + access.size);
      // A kernel may read only the part that was written.
      if (operation.muted || start == end || (!access.exact && end - start < std::ptrdiff_t(access.size)))
        continue;
      Finding finding = finding_about("READ-UNWRITTEN", &history, start, end, {operation.step("read")});
      finding.level = Level::warning;
      finding.cure =
          "Nothing has written them, and new device memory holds anything. Fill or upload them first.";
      journal.report(finding);
    }
  }
}

void check_overrun(Journal& journal, const Command& command) {
  const Operation& operation = operation_of(command);
  for (const Access& access : command.accesses) {
    if (!access.write || !access.storage->pages || access.storage->freed) continue;
    std::byte* guard = access.storage->data + access.storage->extent;
    if (guard[0] == kNewPoison && std::memcmp(guard, guard + 1, Pages::kGuard - 1) == 0) continue;
    const auto changed = [](std::byte value) { return value != kNewPoison; };
    std::byte* start = std::find_if(guard, guard + Pages::kGuard, changed);
    std::byte* end = guard + Pages::kGuard;
    while (!changed(end[-1])) --end;
    std::fill(start, end, kNewPoison);
    Finding finding = finding_about("KERNEL-WRITES-PAST-END", &history_of(*access.storage), start, end,
                                    {operation.step("write")});
    finding.cure = "They lie behind the buffer. Check the kernel's bounds against the size of the launch.";
    if (!operation.muted) journal.report(finding);
  }
}

}  // namespace accord::mock
