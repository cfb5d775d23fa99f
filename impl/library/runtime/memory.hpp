// The addresses that callers see, and the storage behind them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <shared_mutex>

#include "runtime/device.hpp"

namespace accord::impl {

/// Where a device pointer leads.
struct Location {
  std::shared_ptr<Storage> storage;
  size_t offset = 0;
  size_t available = 0;  ///< Bytes from the pointer to the end of its allocation.

  cl_mem buffer() const { return storage->buffer(); }
};

/// OpenCL 1.2 has no device addresses, but callers do arithmetic on their pointers. So each allocation gets
/// a stretch of reserved, inaccessible host addresses, which also makes a host access to it fault at once.
/// With ACCORD_SVM it has its real address.
class Memory {
 public:
  /// Null for a size of 0. Owner::library is for memory that may never be freed.
  void* allocate(Device& device, Place place, size_t size, Owner owner = Owner::caller);
  /// Accepts null. Waits for queued work only with ACCORD_SVM.
  void free(Place place, void* pointer);

  /// Throws unless size bytes from the pointer lie in one allocation. role names it in the message.
  Location locate(const void* pointer, size_t size, const char* role) const;
  /// The same, and the allocation must be on the stream's device.
  Location locate(const Stream& stream, const void* pointer, size_t size, const char* role) const;
  /// The pinned storage that holds a host range, or null for pageable memory.
  std::shared_ptr<Storage> pinned(const void* pointer, size_t size, const char* role) const;

 private:
  struct Allocation {
    Device* device;
    Place place;
    size_t size;
    std::shared_ptr<Storage> storage;
    std::shared_ptr<void> region;  ///< The reservation that a device address lies in.
  };
  using Allocations = std::map<std::uintptr_t, Allocation>;

  std::uintptr_t next_address(size_t size);
  void await_users(const void* pointer) const;
  const Allocations::value_type* containing(const void* pointer) const;

  mutable std::shared_mutex mutex_;
  Allocations allocations_;
  std::shared_ptr<void> region_;
  size_t region_size_ = 0;
  size_t region_used_ = 0;
};

}  // namespace accord::impl
