#include "runtime/memory.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

// A region's addresses are handed out once, so a stale pointer stays invalid long after its free.
constexpr size_t kPreferredRegionSize = size_t{16} << 30;
// The alignment of device addresses, and the least gap between allocations.
constexpr size_t kAddressGrain = 4096;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void check_fits(const void* pointer, size_t size, size_t offset, size_t limit, const char* role) {
  if (size <= limit - offset) return;
  throw Error(CL_INVALID_VALUE, text("the ", role, " ", pointer, " needs ", size, " bytes from offset ",
                                     offset, " of an allocation of ", limit, " bytes"));
}

}  // namespace

void* Memory::allocate(Device& device, Place place, size_t size, Owner owner) {
  if (size == 0) return nullptr;
  const std::shared_ptr<Storage> storage = device.allocate(place, size, owner);
  const std::unique_lock lock(mutex_);
  const void* const real = place == Place::device ? storage->svm_address() : storage->host();
  const std::uintptr_t address = real != nullptr ? address_of(real) : next_address(size);
  if (address == 0) {
    device.deduct_freed(size);
    storage->retire();
    throw Error(CL_OUT_OF_HOST_MEMORY,
                text("cannot reserve ", size, " bytes of address space (see ulimit -v)"));
  }
  allocations_.emplace(address,
                       Allocation{&device, place, size, storage, real != nullptr ? nullptr : region_});
  return reinterpret_cast<void*>(address);
}

std::uintptr_t Memory::next_address(size_t size) {
  const size_t needed = (size / kAddressGrain + 2) * kAddressGrain;
  if (needed > region_size_ - region_used_) {
    const auto reserve = [](size_t bytes) {
      return mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    };
    size_t bytes = std::max(needed, kPreferredRegionSize);
    void* start = reserve(bytes);
    if (start == MAP_FAILED) start = reserve(bytes = needed);  // Batch systems may limit address space.
    if (start == MAP_FAILED) return 0;
    region_.reset(start, [bytes](void* region) { munmap(region, bytes); });
    region_size_ = bytes;
    region_used_ = 0;
  }
  region_used_ += needed;
  return address_of(region_.get()) + region_used_ - needed;
}

/// The driver keeps a buffer for the commands that use it, but not the memory at an address that the caller
/// gave to a kernel.
void Memory::await_users(const void* pointer) const {
  std::shared_lock lock(mutex_);
  const auto found = allocations_.find(address_of(pointer));
  if (found == allocations_.end()) return;
  Device& device = *found->second.device;
  lock.unlock();
  device.drain();
}

void Memory::free(Place place, void* pointer) {
  if (pointer == nullptr) return;
  if (place == Place::device && settings().svm) await_users(pointer);
  Allocations::node_type freed;  // Goes after the lock, since releasing storage calls the driver.
  const std::unique_lock lock(mutex_);
  const auto* found = containing(pointer);
  const char* const kind = place == Place::pinned ? "pinned" : "device";
  if (found == nullptr || found->second.place != place) {
    throw Error(CL_INVALID_MEM_OBJECT,
                text(pointer, " is not a live ", kind, " allocation: it was freed, or came from elsewhere"));
  }
  if (found->first != address_of(pointer)) {
    throw Error(CL_INVALID_MEM_OBJECT,
                text(pointer, " is ", address_of(pointer) - found->first, " bytes into a ", kind,
                     " allocation, which can only be freed by its start"));
  }
  if (place == Place::device) found->second.device->deduct_freed(found->second.size);
  found->second.storage->retire();
  freed = allocations_.extract(address_of(pointer));
}

const Memory::Allocations::value_type* Memory::containing(const void* pointer) const {
  auto found = allocations_.upper_bound(address_of(pointer));
  if (found == allocations_.begin()) return nullptr;
  --found;
  // One past the end is a fair device pointer to nothing, but on the host it may be another's memory.
  const size_t reach = found->second.size + (found->second.place == Place::device ? 1 : 0);
  return address_of(pointer) - found->first < reach ? &*found : nullptr;
}

Location Memory::locate(const void* pointer, size_t size, const char* role) const {
  const std::shared_lock lock(mutex_);
  const auto* found = containing(pointer);
  if (found == nullptr || found->second.place != Place::device) {
    throw Error(CL_INVALID_MEM_OBJECT, text("the ", role, " ", pointer, " is not in a live device allocation",
                                            found != nullptr ? ", but in pinned host memory" : ""));
  }
  const size_t offset = address_of(pointer) - found->first;
  check_fits(pointer, size, offset, found->second.size, role);
  return {found->second.storage, offset, found->second.size - offset};
}

Location Memory::locate(const Stream& stream, const void* pointer, size_t size, const char* role) const {
  Location location = locate(pointer, size, role);
  if (&location.storage->context() != &stream.context()) {
    throw Error(CL_INVALID_CONTEXT,
                text("the ", role, " ", pointer, " is on another device than ", stream.name()));
  }
  return location;
}

std::shared_ptr<Storage> Memory::pinned(const void* pointer, size_t size, const char* role) const {
  if (pointer == nullptr)
    throw Error(CL_INVALID_HOST_PTR, text("the ", role, " of ", size, " bytes is NULL"));
  const std::shared_lock lock(mutex_);
  const auto* found = containing(pointer);
  // The program's own memory may begin just where shared virtual memory ends.
  if (found != nullptr && !found->second.region && address_of(pointer) - found->first == found->second.size)
    return nullptr;
  const bool reserved = address_of(pointer) - address_of(region_.get()) < region_size_;
  if (reserved || (found != nullptr && found->second.place == Place::device)) {
    throw Error(CL_INVALID_HOST_PTR,
                text("the ", role, " ", pointer, " is a device pointer, not host memory"));
  }
  if (found == nullptr) return nullptr;
  check_fits(pointer, size, address_of(pointer) - found->first, found->second.size, role);
  return found->second.storage;
}

}  // namespace accord::impl
