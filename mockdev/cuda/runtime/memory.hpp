// The memory that the runtime knows by its address. All else is pageable.
#pragma once

#include <functional>
#include <optional>

#include "core/command.hpp"
#include "cuda/runtime/handles.hpp"

namespace accord::mock::cuda {

struct Buffer {
  enum class Kind { device, variable, managed, pinned, registered };

  Storage& storage() const { return *allocation->storage(); }
  bool on_host() const { return kind >= Kind::pinned; }
  // Keeps the storage for the command.
  Access access(const void* start, std::size_t size, bool write) const;

  Kind kind = Kind::device;
  std::shared_ptr<Allocation> allocation;
  std::optional<Held> held;
};

// Null if the address is in none.
const Buffer* buffer_at(const void* address);
void for_each_buffer(const std::function<void(const Buffer&)>& visit);
// For memory that a command needs on the device. Throws if the range is not in one buffer.
const Buffer& buffer_holding(const void* start, std::size_t size);
// Reports it if the address is in device memory that was freed.
void check_not_freed(const void* address);

// A module's variable on the current device.
const Buffer& allocate_variable(std::size_t size);
void free_variable(const void* address);
void free_all_memory(int device);

}  // namespace accord::mock::cuda
