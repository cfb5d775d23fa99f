#include "checkers/contents.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace accord::mock {
namespace {

using Ranges = decltype(StorageHistory::written);

// Of a larger source, this much is hashed, in evenly spread pieces.
constexpr std::size_t kMostHashed = 4 << 20;
constexpr std::size_t kHashedPiece = 4096;

void add_range(Ranges& ranges, const std::byte* start, const std::byte* end) {
  auto next = ranges.upper_bound(start);
  auto range = next != ranges.begin() && std::prev(next)->second >= start
                   ? std::prev(next)
                   : ranges.emplace_hint(next, start, end);
  range->second = std::max(range->second, end);
  for (; next != ranges.end() && next->first <= range->second; next = ranges.erase(next)) {
    range->second = std::max(range->second, next->second);
  }
}

// The first stretch of the range that is not covered; empty if there is none.
std::pair<const std::byte*, const std::byte*> first_gap(const Ranges& ranges, const std::byte* start,
                                                        const std::byte* end) {
  const auto next = ranges.upper_bound(start);
  if (next != ranges.begin()) start = std::clamp(std::prev(next)->second, start, end);
  return {start, next != ranges.end() ? std::min(next->first, end) : end};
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
  const std::byte* const end = source.data + source.size;
  for (const std::byte* at = source.data; at < end;) {
    const auto [gap, gap_end] = first_gap(history_of(*source.storage).written, at, end);
    if (gap > at)
      add_range(history_of(*target.storage).written, target.data + (at - source.data),
                target.data + (gap - source.data));
    at = gap_end;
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
        add_range(history.written, access.data, access.data + access.size);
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
    std::byte* guard = access.storage->data + access.storage->size;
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

bool is_host_side(const Command& command, const Access& access) {
  const CommandKind direction = access.write ? CommandKind::download : CommandKind::upload;
  return command.kind == direction && access.by_pointer && access.exact && !command.blocking;
}

std::uint64_t hash_of_source(const Command& command) {
  std::uint64_t hash = 0;
  for (const Access& access : command.accesses) {
    if (!is_host_side(command, access)) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(access.data), access.size);
    const std::size_t stride = kHashedPiece * (1 + access.size / (kMostHashed + 1));
    for (std::size_t at = 0; at < bytes.size(); at += stride) {
      hash = hash * 31 + std::hash<std::string_view>()(bytes.substr(at, kHashedPiece));
    }
  }
  return hash;
}

void check_source(Journal& journal, const Command& command) {
  const Operation& operation = operation_of(command);
  if (!operation.source_hash || command.failure != 0 || *operation.source_hash == hash_of_source(command))
    return;
  const Access& source = *std::find_if(command.accesses.begin(), command.accesses.end(),
                                       [&](const Access& access) { return is_host_side(command, access); });
  // That has a finding of its own.
  if (source.storage != nullptr && source.storage->freed) return;
  Finding finding = finding_about("HAZARD-SOURCE-CHANGED", history_or_null(source.storage), source.data,
                                  source.data + source.size, {operation.step("read")});
  finding.cure = "The host changed them while the upload was pending. Wait for it before reusing its source.";
  journal.report(finding);
}

}  // namespace accord::mock
