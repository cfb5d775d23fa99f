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

// The bytes of an allocation. A command that holds only a pointer into them keeps the block, so that a
// program which frees too early sees poison and the mock does not crash.
struct Block {
  enum class Kind { device, pinned, shared, borrowed };

  Kind kind = Kind::device;
  int device = 0;
  std::uint64_t id = 0;
  std::byte* data = nullptr;
  std::size_t size = 0;
  std::optional<Pages> pages;  // none if the program lent its own memory
  bool committed = false;
  bool initialised = false;  // at its creation
  bool freed = false;
  std::shared_ptr<void> note;  // the hazard checkers'
  bool doomed = false;         // a fault has decided that it can never be committed

  // "buffer 3 (8 MiB, pinned)".
  std::string name() const;
};

class Memory;

// Counts against the capacity until it is destroyed.
class Allocation {
 public:
  Allocation(Memory& memory, std::shared_ptr<Block> block) : memory_(memory), block_(std::move(block)) {}
  ~Allocation();
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  const std::shared_ptr<Block>& block() const { return block_; }

 private:
  Memory& memory_;
  std::shared_ptr<Block> block_;
};

class Memory {
 public:
  Memory(const Settings& settings, Ledger& ledger, const std::vector<Observer*>& observers)
      : settings_(settings), ledger_(ledger), observers_(observers) {}

  // Uses no capacity yet. `borrowed` is the program's memory for that kind, and null otherwise.
  std::shared_ptr<Allocation> allocate(Block::Kind kind, int device, std::size_t size, void* borrowed);
  // False if the block does not fit.
  bool commit(Block& block);
  // The live pinned or shared block that holds this address, or null.
  std::shared_ptr<Block> find(const void* address) const;

 private:
  friend class Allocation;
  void release(Block& block);

  const Settings& settings_;
  Ledger& ledger_;
  const std::vector<Observer*>& observers_;
  std::map<const std::byte*, std::shared_ptr<Block>> addressable_;
  std::uint64_t allocations_ = 0;
  std::uint64_t device_bytes_ = 0;
  std::uint64_t pinned_bytes_ = 0;
};

}  // namespace accord::mock
