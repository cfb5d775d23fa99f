// What the hazard checkers remember of a command and of an allocation, which they may outlive.
#pragma once

#include <optional>

#include "checkers/call_site.hpp"
#include "checkers/footprint.hpp"
#include "checkers/order.hpp"
#include "config/record.hpp"
#include "core/command.hpp"

namespace accord::mock {

struct Suspicion;

struct Operation {
  CommandKind kind = CommandKind::marker;
  std::shared_ptr<const std::string> kernel;
  std::uint64_t queue = 0;
  const char* call = "";
  const CallSite* site = nullptr;
  bool atomic = false;
  bool muted = false;  // enqueued while findings were paused

  bool placed = false;  // it waits for no user event any more, so its point is known
  Point point;
  bool applied = false;

  std::optional<std::uint64_t> source_hash;
  std::vector<Footprint> footprints;
  std::vector<std::shared_ptr<Suspicion>> suspicions;

  // "write  upload on queue 1", with its stack.
  Finding::Step step(const char* role) const;
};

using OperationPtr = std::shared_ptr<Operation>;

struct StorageHistory {
  std::uint64_t id = 0;
  std::string name;
  const std::byte* data = nullptr;
  std::size_t size = 0;
  const char* call = "";
  const CallSite* site = nullptr;

  bool contested = false;  // a kernel's access to it has been in doubt
  Point last_holder;       // of the latest command that keeps it allocated
  std::map<const std::byte*, const std::byte*> written;
};

inline Operation& operation_of(const Command& command) {
  return *static_cast<Operation*>(command.checker_state.get());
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

}  // namespace accord::mock
