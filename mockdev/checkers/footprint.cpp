#include "checkers/footprint.hpp"

#include <sys/mman.h>

#include <atomic>

#include "checkers/trap.hpp"

namespace accord::mock {
namespace {

// Bounds the time that a kernel loses, and stays below the limit on a process's mappings.
constexpr std::size_t kMaxPageFaults = 16384;

struct FollowedStorage {
  std::size_t size;
  std::byte* data;
  std::vector<std::uint8_t> faults;  // for each page
  bool complete = true;

  std::size_t bytes() const { return faults.size() * page_size(); }
  bool holds(const std::byte* address) const { return address >= data && address < data + bytes(); }
};

struct PageFault {
  const std::byte* address;
  bool plain_write;
};

// Whether the instruction that faulted is sure not to be atomic.
bool is_plain([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  constexpr std::uint8_t kOperandSize = 0x66, kLock = 0xF0, kRex = 0x40, kExchange = 0x86;
  const auto* code = reinterpret_cast<const std::uint8_t*>(context.uc_mcontext.gregs[REG_RIP]);
  while (*code == kOperandSize || (*code & 0xF0) == kRex) ++code;
  return *code != kLock && (*code & 0xFE) != kExchange;
#else
  return false;
#endif
}

// The handler allocates nothing, so all of this is ready before the kernel starts.
struct Following {
  std::vector<FollowedStorage> storages;
  std::vector<PageFault> faults = std::vector<PageFault>(kMaxPageFaults);
  std::atomic<std::size_t> count = 0;
};

Following& following() {
  static auto& state = *new Following;
  return state;
}

// A first fault makes the page readable. If the access was a write, it faults once more.
bool record_page_fault(std::byte* address, ucontext_t& context) {
  Following& state = following();
  for (FollowedStorage& storage : state.storages) {
    if (!storage.holds(address)) continue;
    const std::size_t page = (address - storage.data) / page_size();
    const int access = storage.faults[page]++ == 0 ? PROT_READ : PROT_READ | PROT_WRITE;
    const std::size_t index = state.count++;
    if (index < kMaxPageFaults) state.faults[index] = {address, access != PROT_READ && is_plain(context)};
    if (index < kMaxPageFaults && mprotect(storage.data + page * page_size(), page_size(), access) == 0)
      return true;
    storage.complete = false;
    return mprotect(storage.data, storage.bytes(), PROT_READ | PROT_WRITE) == 0;
  }
  return false;
}

}  // namespace

// The host may be using its own memory at the same time, and a system call on a protected page fails.
bool can_follow(const Storage& storage) {
  return storage.kind == Storage::Kind::device || storage.kind == Storage::Kind::shared;
}

void start_following(const std::vector<const Storage*>& storages) {
  Following& state = following();
  state.storages.clear();
  state.count = 0;
  for (const Storage* storage : storages) {
    state.storages.push_back(
        {storage->size, storage->data, std::vector<std::uint8_t>((storage->size - 1) / page_size() + 1)});
  }
  set_catcher(TrapUser::footprint, record_page_fault);
  for (FollowedStorage& storage : state.storages)
    storage.complete = mprotect(storage.data, storage.bytes(), PROT_NONE) == 0;
}

std::vector<Footprint> stop_following() {
  Following& state = following();
  for (const FollowedStorage& storage : state.storages)
    mprotect(storage.data, storage.bytes(), PROT_READ | PROT_WRITE);
  set_catcher(TrapUser::footprint, nullptr);
  std::vector<Footprint> footprints;
  for (const FollowedStorage& storage : state.storages) {
    Footprint& footprint = footprints.emplace_back(Footprint{storage.data, storage.size});
    if (!storage.complete) footprint.perhaps.written.add({0, storage.size});
    for (std::size_t i = 0; i < std::min<std::size_t>(state.count, kMaxPageFaults); ++i) {
      const auto [address, plain_write] = state.faults[i];
      if (!storage.holds(address)) continue;
      const std::size_t at = address - storage.data, page = at / page_size();
      // A first fault may be any kind of access, so it counts as the one that races least.
      (plain_write ? footprint.surely.written : footprint.surely.peeked).add({at, at + 1});
      (storage.faults[page] > 1 ? footprint.perhaps.written : footprint.perhaps.read)
          .add({page * page_size(), (page + 1) * page_size()});
    }
  }
  return footprints;
}

}  // namespace accord::mock
