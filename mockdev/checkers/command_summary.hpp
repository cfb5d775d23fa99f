// What the hazard checkers remember of a command and of an allocation, which they may outlive.
#pragma once

#include <optional>
#include <set>

#include "checkers/call_site.hpp"
#include "checkers/footprint.hpp"
#include "checkers/order.hpp"
#include "config/record.hpp"
#include "core/command.hpp"
#include "core/span.hpp"

namespace accord::mock {

struct Suspicion;

struct CommandSummary {
  CommandKind kind = CommandKind::marker;
  std::shared_ptr<const std::string> kernel;
  std::uint64_t queue = 0;
  const char* queue_noun = "";
  std::shared_ptr<const std::string> queue_name;
  std::uint64_t sequence = 0;  // the command's id
  const char* call = "";
  const CallSite* site = nullptr;
  bool muted = false;  // enqueued while findings were paused

  bool placed = false;  // it waits for no user event any more, so its point is known
  int unplaced_dependencies = 0;
  std::vector<Command*> unplaced_dependents;
  Point point;
  bool applied = false;
  bool failed = false;
  bool target_in_doubt = false;  // the host has changed memory of its own that the command is to write

  bool in_doubt = false;  // it has been suspected of a race
  // A kernel that has been applied in neither way has failed, and touched nothing.
  bool ran_exactly = false, ran_fast = false;
  std::vector<Footprint> footprints;
  std::vector<std::shared_ptr<Suspicion>> suspicions;

  // "write  upload on queue 1", with its stack.
  Finding::Step step(const char* role) const;
  std::string queue_label() const { return mock::queue_label(queue_noun, queue, queue_name.get()); }
};

using CommandSummaryPtr = std::shared_ptr<CommandSummary>;

// What a pool has handed out of a storage.
struct Piece {
  Span range;
  std::string name;
  const char* call;
  const CallSite* site;
  const char* free_call = "";
  const CallSite* free_site = nullptr;  // null until it is taken back
  std::uint64_t last_command_before_free = 0;
};

struct StorageHistory {
  std::uint64_t id = 0;
  std::string name;
  const std::byte* data = nullptr;
  std::size_t size = 0;
  const char* call = "";
  const CallSite* site = nullptr;

  bool contested = false;            // a kernel's footprint in it was wanted too late
  Point last_holder;                 // of the latest command that keeps it allocated
  SpanSet written;                   // by the commands that are enqueued, each kernel as far as it may reach
  exact::ByteSet defined;            // by those that have been applied, each kernel as far as is known
  std::size_t launches = 0;          // of kernels that used it as host memory
  std::set<std::uint64_t> mappings;  // the ids of their commands

  SpanMap<std::shared_ptr<Piece>> pieces;  // the latest at each address; empty unless it is a pool's
  SpanSet handed_out;                      // those that have not been taken back

  exact::ByteSet::Range offsets_of(const std::byte* start, std::size_t bytes) const {
    const auto offset = static_cast<std::size_t>(start - data);
    return {offset, offset + bytes};
  }
  Piece* piece_at(const std::byte* address) const;
};

inline CommandSummary& summary_of(const Command& command) {
  return *static_cast<CommandSummary*>(command.checker_state.get());
}
inline StorageHistory& history_of(const Storage& storage) {
  return *static_cast<StorageHistory*>(storage.checker_state.get());
}

// A finding about these bytes. `storage` is null for pageable memory.
Finding finding_about(std::string id, const StorageHistory* storage, const std::byte* start,
                      const std::byte* end, std::vector<Finding::Step> steps);
inline const StorageHistory* history_or_null(const Storage* storage) {
  return storage != nullptr ? &history_of(*storage) : nullptr;
}
inline std::shared_ptr<StorageHistory> shared_history(const Storage* storage) {
  return storage != nullptr ? std::static_pointer_cast<StorageHistory>(storage->checker_state) : nullptr;
}

}  // namespace accord::mock
