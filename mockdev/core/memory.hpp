// Allocations, and the capacity that they use up.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "config/record.hpp"
#include "core/pages.hpp"

namespace accord::mock {

class Observer;

// The bytes of an allocation. A command that holds only a pointer into them keeps the storage, so that a
// program which frees too early sees poison and the mock does not crash.
struct Storage {
  enum class Kind { device, pinned, shared, borrowed };

  Kind kind = Kind::device;
  int device = 0;
  std::uint64_t id = 0;
  std::byte* data = nullptr;
  std::size_t size = 0;
  std::size_t extent = 0;      // the size, or less where a pool has handed out fewer bytes; poison follows it
  std::optional<Pages> pages;  // none if the program lent its own memory
  bool takes_device_memory = true;  // pinned storage does only on some drivers
  bool committed = false;
  bool initialised = false;  // at its creation
  bool freed = false;
  bool end_is_announced = false;        // to the program, by a callback
  std::shared_ptr<void> checker_state;  // the hazard checkers'
  bool cannot_commit = false;           // a fault has decided that it can never be committed

  // "buffer 3 (8 MiB, pinned)".
  std::string name() const { return name(0, size); }
  // The same for a piece of it.
  std::string name(std::size_t offset, std::size_t bytes) const;
};

class Memory;

// Counts against the capacity until it is destroyed.
class Allocation {
 public:
  Allocation(Memory& memory, std::shared_ptr<Storage> storage)
      : memory_(memory), storage_(std::move(storage)) {}
  ~Allocation();
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  const std::shared_ptr<Storage>& storage() const { return storage_; }

 private:
  Memory& memory_;
  std::shared_ptr<Storage> storage_;
};

class Memory {
 public:
  Memory(const Settings& settings, Ledger& ledger, const std::vector<Observer*>& observers)
      : settings_(settings), ledger_(ledger), observers_(observers) {}

  // Uses no capacity yet. `borrowed` is the program's memory for that kind, and null otherwise.
  std::shared_ptr<Allocation> allocate(Storage::Kind kind, int device, std::size_t size, void* borrowed);
  // False if the storage does not fit.
  bool commit(Storage& storage);
  // The live pinned or shared storage that holds this address, or null.
  std::shared_ptr<Storage> find(const void* address) const;

 private:
  friend class Allocation;
  void release(Storage& storage);

  const Settings& settings_;
  Ledger& ledger_;
  const std::vector<Observer*>& observers_;
  std::map<const std::byte*, std::shared_ptr<Storage>> addressable_;
  std::uint64_t allocations_ = 0;
  std::uint64_t device_bytes_ = 0;
  std::uint64_t pinned_bytes_ = 0;
};

}  // namespace accord::mock
