#include "core/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/observer.hpp"
#include "support/units.hpp"

namespace accord::mock {

std::string Block::name() const {
  constexpr std::array<const char*, 4> notes = {"", ", pinned", ", SVM", ", in the program's memory"};
  return fmt::format("buffer {} ({}{})", id, support::format_bytes(size),
                     notes.at(static_cast<size_t>(kind)));
}

Allocation::~Allocation() { memory_.release(*block_); }

std::shared_ptr<Allocation> Memory::allocate(Block::Kind kind, int device, std::size_t size, void* borrowed) {
  auto block = std::make_shared<Block>();
  block->kind = kind;
  block->device = device;
  block->id = ++allocations_;
  block->size = size;
  block->data =
      kind == Block::Kind::borrowed ? static_cast<std::byte*>(borrowed) : block->pages.emplace(size).data();
  if (kind == Block::Kind::pinned || kind == Block::Kind::shared) addressable_.emplace(block->data, block);
  for (Observer* observer : observers_) observer->allocated(*block);
  return std::make_shared<Allocation>(*this, std::move(block));
}

bool Memory::commit(Block& block) {
  if (block.committed) return true;
  Counters& counters = ledger_.devices.at(block.device);
  const auto charge = [&](int live, int peak, std::uint64_t& total, std::uint64_t& total_peak) {
    counters[live] += block.size;
    counters[peak] = std::max(counters[peak], counters[live]);
    total += block.size;
    total_peak = std::max(total_peak, total);
  };
  if (block.kind == Block::Kind::pinned) {
    if (pinned_bytes_ + block.size > settings_.device.pinned_memory) return false;
    charge(ACCORD_MOCK_HOST_BYTES, ACCORD_MOCK_PEAK_HOST_BYTES, pinned_bytes_, ledger_.peak_host_bytes);
  } else {
    if (counters[ACCORD_MOCK_DEVICE_BYTES] + block.size > settings_.device.memory) return false;
    charge(ACCORD_MOCK_DEVICE_BYTES, ACCORD_MOCK_PEAK_DEVICE_BYTES, device_bytes_, ledger_.peak_device_bytes);
  }
  block.committed = true;
  return true;
}

void Memory::release(Block& block) {
  for (Observer* observer : observers_) observer->freed(block);
  block.freed = true;
  if (block.committed) {
    const bool pinned = block.kind == Block::Kind::pinned;
    ledger_.devices[block.device][pinned ? ACCORD_MOCK_HOST_BYTES : ACCORD_MOCK_DEVICE_BYTES] -= block.size;
    (pinned ? pinned_bytes_ : device_bytes_) -= block.size;
  }
  if (!block.pages) return;
  addressable_.erase(block.data);
  block.pages->poison_as_freed();
}

std::shared_ptr<Block> Memory::find(const void* address) const {
  const auto* byte = static_cast<const std::byte*>(address);
  auto after = addressable_.upper_bound(byte);
  if (after == addressable_.begin()) return nullptr;
  const std::shared_ptr<Block>& block = (--after)->second;
  return byte < block->data + block->size ? block : nullptr;
}

}  // namespace accord::mock
