#include "core/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/observer.hpp"
#include "support/units.hpp"

namespace accord::mock {

std::string Storage::name(std::size_t offset, std::size_t bytes) const {
  constexpr std::array<const char*, 4> kKindWords = {"", ", pinned", ", SVM", ", in the program's memory"};
  const std::string piece = offset != 0 ? fmt::format("the piece at {} of ", offset) : "";
  return fmt::format("{}buffer {} ({}{})", piece, id, support::format_bytes(bytes),
                     kKindWords.at(static_cast<size_t>(kind)));
}

Allocation::~Allocation() { memory_.release(*storage_); }

std::shared_ptr<Allocation> Memory::allocate(Storage::Kind kind, int device, std::size_t size,
                                             void* borrowed) {
  auto storage = std::make_shared<Storage>();
  storage->kind = kind;
  storage->takes_device_memory = kind != Storage::Kind::pinned;
  storage->device = device;
  storage->id = ++allocations_;
  storage->size = storage->extent = size;
  storage->data = kind == Storage::Kind::borrowed ? static_cast<std::byte*>(borrowed)
                                                  : storage->pages.emplace(size).data();
  if (kind == Storage::Kind::pinned || kind == Storage::Kind::shared)
    addressable_.emplace(storage->data, storage);
  for (Observer* observer : observers_) observer->allocated(*storage);
  return std::make_shared<Allocation>(*this, std::move(storage));
}

bool Memory::commit(Storage& storage) {
  if (storage.committed) return true;
  Counters& counters = ledger_.devices.at(storage.device);
  const auto charge = [&](int live, int peak, std::uint64_t& total, std::uint64_t& total_peak) {
    counters[live] += storage.size;
    counters[peak] = std::max(counters[peak], counters[live]);
    total += storage.size;
    total_peak = std::max(total_peak, total);
  };
  if (!storage.takes_device_memory) {
    if (pinned_bytes_ + storage.size > settings_.device.pinned_memory) return false;
    charge(ACCORD_MOCK_HOST_BYTES, ACCORD_MOCK_PEAK_HOST_BYTES, pinned_bytes_, ledger_.peak_host_bytes);
  } else {
    if (counters[ACCORD_MOCK_DEVICE_BYTES] + storage.size > settings_.device.memory) return false;
    charge(ACCORD_MOCK_DEVICE_BYTES, ACCORD_MOCK_PEAK_DEVICE_BYTES, device_bytes_, ledger_.peak_device_bytes);
  }
  storage.committed = true;
  return true;
}

void Memory::release(Storage& storage) {
  for (Observer* observer : observers_) observer->freed(storage);
  storage.freed = true;
  if (storage.committed) {
    const bool pinned = !storage.takes_device_memory;
    ledger_.devices[storage.device][pinned ? ACCORD_MOCK_HOST_BYTES : ACCORD_MOCK_DEVICE_BYTES] -=
        storage.size;
    (pinned ? pinned_bytes_ : device_bytes_) -= storage.size;
  }
  if (!storage.pages) return;
  addressable_.erase(storage.data);
  storage.pages->poison_as_freed();
}

std::shared_ptr<Storage> Memory::find(const void* address) const {
  const auto* byte = static_cast<const std::byte*>(address);
  auto after = addressable_.upper_bound(byte);
  if (after == addressable_.begin()) return nullptr;
  const std::shared_ptr<Storage>& storage = (--after)->second;
  return byte < storage->data + storage->size ? storage : nullptr;
}

}  // namespace accord::mock
