#include "cuda/runtime/memory.hpp"

#include <deque>

#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/stream.hpp"
#include "host/fault_points.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

constexpr std::size_t kMaxFreedKept = 256;
constexpr std::size_t kPitchAlignment = 512;

struct FreedBuffer {
  const std::byte *start, *end;
  std::string name;
  Release release;
};

// Never destroyed, since programs make calls from their own exit handlers.
auto& buffers() {
  static auto& all = *new std::map<const std::byte*, Buffer>;
  return all;
}

auto& freed_buffers() {
  static auto& all = *new std::deque<FreedBuffer>;  // the newest first
  return all;
}

Buffer& add_buffer(Buffer::Kind kind, std::shared_ptr<Allocation> allocation) {
  const Storage& storage = *allocation->storage();
  Buffer& buffer = buffers()[storage.data];
  buffer.kind = kind;
  buffer.allocation = std::move(allocation);
  if (kind == Buffer::Kind::variable) return buffer;
  buffer.held.emplace("buffer", storage.device, ACCORD_MOCK_BUFFERS,
                      kind == Buffer::Kind::registered ? 0 : storage.size);
  return buffer;
}

void remove_buffer(const Buffer& buffer) {
  const Storage& storage = buffer.storage();
  if (buffer.kind != Buffer::Kind::registered) {
    if (freed_buffers().size() == kMaxFreedKept) freed_buffers().pop_back();
    freed_buffers().push_front({storage.data, storage.data + storage.size, storage.name(), Release::here()});
  }
  const std::byte* start = storage.data;
  buffers().erase(start);
}

void allocate(void** pointer, std::size_t size, Buffer::Kind kind, Storage::Kind storage, int device) {
  result(pointer) = nullptr;
  if (size == 0) return;
  const DeviceSettings& settings = machine().settings.device;
  if (size > (kind == Buffer::Kind::pinned ? settings.pinned_memory : settings.memory))
    throw OutOfMemory{"the profile has less memory"};
  *pointer = add_buffer(kind, allocate_on(device, storage, size, nullptr, true)).storage().data;
}

void allocate_device(void** pointer, size_t size) {
  allocate(pointer, size, Buffer::Kind::device, Storage::Kind::device, current_device().index);
}

void allocate_pitched(void** pointer, size_t* pitch, size_t width, size_t height) {
  std::size_t size = 0;
  result(pitch) = (std::min(width, SIZE_MAX / 2) + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  allocate_device(pointer, __builtin_mul_overflow(*pitch, height, &size) ? SIZE_MAX : size);
}

void allocate_managed(void** pointer, size_t size, unsigned flags) {
  require_value(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "unknown flags");
  allocate(pointer, size, Buffer::Kind::managed, Storage::Kind::shared, current_device().index);
}

void allocate_pinned_with_flags(void** pointer, size_t size, unsigned flags) {
  require_value(spelling().hip || flags < 8, "unknown flags");
  allocate(pointer, size, Buffer::Kind::pinned, Storage::Kind::pinned, current_device().index);
}

void allocate_pinned(void** pointer, size_t size) { allocate_pinned_with_flags(pointer, size, 0); }

void allocate_in_stream(void** pointer, size_t size, cudaStream_t handle) {
  const StreamPtr stream = stream_of(handle);
  allocate(pointer, size, Buffer::Kind::device, Storage::Kind::device, stream->device);
  submit(stream, make_command(*stream, CommandKind::marker));
}

const Buffer& buffer_to_free(const void* pointer, std::initializer_list<Buffer::Kind> kinds) {
  const Buffer* buffer = buffer_at(pointer);
  if (buffer == nullptr) check_not_freed(pointer);
  require_value(
      buffer != nullptr && buffer->storage().data == pointer && std::ranges::count(kinds, buffer->kind) > 0,
      "not the start of an allocation of this kind");
  return *buffer;
}

// Drivers wait for the device first, but the reference only says that they may.
void free_after_waiting(const void* pointer, std::initializer_list<Buffer::Kind> kinds) {
  if (pointer == nullptr) return;
  wait_for_device(device_at(buffer_to_free(pointer, kinds).storage().device), Promise::none);
  // Another thread may have freed it during the wait.
  remove_buffer(buffer_to_free(pointer, kinds));
}

void free_device(void* pointer) {
  free_after_waiting(pointer, {Buffer::Kind::device, Buffer::Kind::managed});
}
void free_pinned(void* pointer) { free_after_waiting(pointer, {Buffer::Kind::pinned}); }

// It counts as a write, so any use that is not ordered before it is a race.
void free_in_stream(void* pointer, cudaStream_t handle) {
  const StreamPtr stream = stream_of(handle);
  if (pointer == nullptr) return;
  const Buffer& buffer = buffer_to_free(pointer, {Buffer::Kind::device});
  const CommandPtr command = make_command(*stream, CommandKind::fill);
  command->accesses.push_back(buffer.access(pointer, buffer.storage().size, true));
  remove_buffer(buffer);
  submit(stream, command);
}

void register_memory(void* pointer, size_t size, unsigned flags) {
  const auto* start = static_cast<std::byte*>(pointer);
  require_value(pointer != nullptr && size > 0 && size < PTRDIFF_MAX && flags < 16,
                "no memory, or unknown flags");
  const auto next = buffers().lower_bound(start);
  const Buffer* known =
      next != buffers().end() && next->first < start + size ? &next->second : buffer_at(start);
  require_value(known == nullptr || known->kind == Buffer::Kind::registered,
                "it is the runtime's own memory");
  require(known == nullptr, cudaErrorHostMemoryAlreadyRegistered, "a part of it is registered");
  add_buffer(Buffer::Kind::registered,
             machine().memory.allocate(Storage::Kind::borrowed, current_device().index, size, pointer));
}

void unregister_memory(void* pointer) {
  const Buffer* buffer = buffer_at(pointer);
  require(buffer != nullptr, cudaErrorHostMemoryNotRegistered, "it is not registered");
  free_after_waiting(pointer, {Buffer::Kind::registered});
}

void get_device_pointer(void** device_pointer, void* pointer, unsigned flags) {
  const Buffer* buffer = buffer_at(pointer);
  require_value(buffer != nullptr && buffer->on_host() && flags == 0,
                "it is not pinned, or the flags are not 0");
  result(device_pointer) = pointer;
}

void get_memory_info(size_t* available, size_t* total) {
  const Machine& m = machine();
  if (total != nullptr) *total = m.settings.device.memory;
  if (available == nullptr) return;
  *available =
      m.settings.device.memory - m.ledger.devices.at(current_device().index)[ACCORD_MOCK_DEVICE_BYTES];
}

void get_pointer_attributes(cudaPointerAttributes* attributes, const void* pointer) {
  void* address = const_cast<void*>(pointer);
  result(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
  const Buffer* buffer = buffer_at(pointer);
  if (buffer == nullptr) return;
  const bool managed = buffer->kind == Buffer::Kind::managed;
  *attributes = {managed             ? cudaMemoryTypeManaged
                 : buffer->on_host() ? cudaMemoryTypeHost
                                     : cudaMemoryTypeDevice,
                 buffer->storage().device, address, managed || buffer->on_host() ? address : nullptr};
}

// Managed memory is in one place here, so a hint only takes its turn in the stream.
void hint_in_stream(const void* pointer, std::size_t size, cudaStream_t handle) {
  const StreamPtr stream = stream_of(handle);
  require_value(buffer_holding(pointer, size).kind == Buffer::Kind::managed, "it is not managed memory");
  submit(stream, make_command(*stream, CommandKind::marker));
}

void prefetch(const void* pointer, size_t size, int device, cudaStream_t handle) {
  if (device != cudaCpuDeviceId) device_at(device);
  hint_in_stream(pointer, size, handle);
}

void attach(cudaStream_t handle, void* pointer, size_t size, unsigned flags) {
  require_value(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle,
                "unknown flags");
  hint_in_stream(pointer, size, handle);
}

}  // namespace

Access Buffer::access(const void* start, std::size_t size, bool write) const {
  return {.data = static_cast<std::byte*>(const_cast<void*>(start)),
          .size = size,
          .write = write,
          .by_pointer = on_host(),
          .storage = &storage(),
          .owner = allocation};
}

const Buffer* buffer_at(const void* address) {
  const auto* byte = static_cast<const std::byte*>(address);
  auto after = buffers().upper_bound(byte);
  if (after == buffers().begin()) return nullptr;
  const Buffer& buffer = (--after)->second;
  return byte < after->first + buffer.storage().size ? &buffer : nullptr;
}

void for_each_buffer(const std::function<void(const Buffer&)>& visit) {
  for (const auto& [start, buffer] : buffers()) visit(buffer);
}

const Buffer& buffer_holding(const void* start, std::size_t size) {
  const Buffer* buffer = buffer_at(start);
  if (buffer == nullptr) check_not_freed(start);
  require_value(buffer != nullptr, "it is not memory of the device");
  const Storage& storage = buffer->storage();
  require_value(
      size <= static_cast<std::size_t>(storage.data + storage.size - static_cast<const std::byte*>(start)),
      "the range leaves its allocation");
  return *buffer;
}

void check_not_freed(const void* address) {
  const auto freed = std::ranges::find_if(freed_buffers(), [address](const FreedBuffer& old) {
    return address >= old.start && address < old.end;
  });
  if (freed != freed_buffers().end()) report_late_use(freed->name + ", which had been freed", freed->release);
}

// It takes none of the profile's memory, since a program cannot free it.
const Buffer& allocate_variable(std::size_t size) {
  Buffer& buffer =
      add_buffer(Buffer::Kind::variable,
                 machine().memory.allocate(Storage::Kind::device, current_device().index, size, nullptr));
  buffer.storage().initialised = true;
  return buffer;
}

void free_variable(const void* address) { remove_buffer(*buffer_at(address)); }

void free_all_memory(int device) {
  for (auto next = buffers().begin(); next != buffers().end();) {
    const Buffer& buffer = next++->second;
    if (buffer.storage().device == device) remove_buffer(buffer);
  }
}

ACCORD_TWINS(Malloc, allocate_device, 2)
ACCORD_TWINS(MallocPitch, allocate_pitched, 4)
ACCORD_TWINS(MallocManaged, allocate_managed, 3)
ACCORD_TWINS(MallocHost, allocate_pinned, 2)
ACCORD_TWINS(Free, free_device, 1)
ACCORD_TWINS(HostRegister, register_memory, 3)
ACCORD_TWINS(HostUnregister, unregister_memory, 1)
ACCORD_TWINS(HostGetDevicePointer, get_device_pointer, 3)
ACCORD_TWINS(MemGetInfo, get_memory_info, 2)
ACCORD_TWINS(PointerGetAttributes, get_pointer_attributes, 2)
ACCORD_TWINS_STREAMED(MallocAsync, allocate_in_stream, 3)
ACCORD_TWINS_STREAMED(FreeAsync, free_in_stream, 2)
ACCORD_TWINS_STREAMED(MemPrefetchAsync, prefetch, 4)
ACCORD_TWINS_STREAMED(StreamAttachMemAsync, attach, 4)
ACCORD_EXPORT(cudaHostAlloc, allocate_pinned_with_flags, 3)
ACCORD_EXPORT(hipHostMalloc, allocate_pinned_with_flags, 3)
ACCORD_EXPORT(cudaFreeHost, free_pinned, 1)
ACCORD_EXPORT(hipHostFree, free_pinned, 1)
// The driver's addresses are integers, which are passed as pointers are.
ACCORD_EXPORT(cuMemAlloc, allocate_device, 2)
ACCORD_EXPORT(cuMemFree, free_device, 1)
ACCORD_EXPORT(cuMemAllocHost, allocate_pinned, 2)
ACCORD_EXPORT(cuMemFreeHost, free_pinned, 1)
ACCORD_EXPORT(cuMemGetInfo, get_memory_info, 2)

}  // namespace accord::mock::cuda
