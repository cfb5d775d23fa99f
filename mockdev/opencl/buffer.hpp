#pragma once

#include <optional>

#include "opencl/context.hpp"

namespace accord::mock {

// What commands keep of a buffer, so that its handle can die while they still run.
struct BufferBody {
  std::shared_ptr<BufferBody> parent;
  // Declared before the allocation, so that the callbacks are posted after it is gone.
  DestructorCallbacks destructor_callbacks;
  std::shared_ptr<Allocation> allocation;
  std::byte* data = nullptr;
  std::size_t size = 0;

  Storage& storage() const { return *allocation->storage(); }
};

struct Mapping {
  std::uint64_t command;  // the id of the one that made it
  std::size_t offset;
  std::size_t size;
  cl_map_flags flags;
  std::shared_ptr<Pages> shadow;  // the host's copy, if the buffer is not in host memory
};

struct Buffer : ObjectOf<Buffer, cl_mem> {
  static constexpr ObjectType kType{"buffer", CL_INVALID_MEM_OBJECT, ACCORD_MOCK_BUFFERS};
  explicit Buffer(Context& owner) : ObjectOf(owner.home()), context(owner.share()) {}

  void require_range(std::size_t start, std::size_t size) const;
  void require_host_access(bool reads, bool writes) const;
  void held(bool now) override;
  std::uint64_t bytes_held() const override { return parent ? 0 : body->size; }
  void make_library_own() override;
  void hand_out(std::size_t start, std::size_t size);

  const std::shared_ptr<Context> context;
  const std::shared_ptr<BufferBody> body = std::make_shared<BufferBody>();
  std::shared_ptr<Buffer> parent;
  cl_mem_flags flags = 0;
  std::size_t offset = 0;
  void* host_pointer = nullptr;
  bool empty_properties = false;                 // created with a property list, which can only be empty
  std::multimap<const void*, Mapping> mappings;  // by the address that the host was given
  // What a pool has handed out, by offset. Those of a library's own buffer are no leaks.
  std::map<std::size_t, std::optional<PossibleLeak>> pieces;
  bool pieces_may_leak = true;
};

// A new allocation, with the faults and limits that apply to it. It is committed unless the driver is lazy.
std::shared_ptr<Allocation> allocate_in(const Context& context, Storage::Kind kind, std::size_t size,
                                        void* borrowed, bool used_at_once, bool pin_on_device = false);

}  // namespace accord::mock
