// Copies and fills, and when each makes the host wait.
#include <cstring>

#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/memory.hpp"
#include "cuda/runtime/module.hpp"
#include "cuda/runtime/stream.hpp"
#include "cuda/runtime/unpromised.hpp"

namespace accord::mock::cuda {
namespace {

// With more rows than this, the gaps between them count as possibly touched.
constexpr std::size_t kMaxExactRows = 1 << 14;

// One side of a transfer.
struct Rows {
  Rows(const void* start, std::size_t given_pitch, std::size_t given_width, std::size_t given_height,
       bool on_device)
      : data(static_cast<std::byte*>(const_cast<void*>(start))),
        pitch(given_pitch),
        width(given_width),
        height(given_height) {
    require_value(start != nullptr, "a pointer is null");
    require(width <= pitch, cudaErrorInvalidPitchValue, "a row is wider than the pitch");
    require_value(height - 1 <= (PTRDIFF_MAX - std::min<std::size_t>(width, PTRDIFF_MAX)) / pitch,
                  "the range is too large");
    if (on_device || buffer_at(start) != nullptr) buffer = &buffer_holding(start, span());
  }

  std::size_t span() const { return (height - 1) * pitch + width; }
  bool pageable() const { return buffer == nullptr; }
  bool on_host() const { return pageable() || buffer->on_host(); }
  bool managed() const { return !pageable() && buffer->kind == Buffer::Kind::managed; }

  void declare(Command& command, bool write, bool staged = false) const {
    const bool whole = width == pitch || height > kMaxExactRows;
    for (std::size_t row = 0; row < (whole ? 1 : height); ++row) {
      std::byte* start = data + row * pitch;
      const std::size_t size = whole ? span() : width;
      Access access = pageable() ? Access{.data = start, .size = size, .write = write, .by_pointer = true}
                                 : buffer->access(start, size, write);
      access.exact = !whole || width == pitch;
      access.staged = staged;
      command.accesses.push_back(std::move(access));
    }
  }

  std::byte* data;
  std::size_t pitch, width, height;
  const Buffer* buffer = nullptr;  // only until the lock is released
};

struct Copy {
  void* target;
  std::size_t target_pitch;
  const void* source;
  std::size_t source_pitch, width, height;
  cudaMemcpyKind kind;
};

void copy_rows(const Rows& to, const std::byte* source, std::size_t source_pitch) {
  if (to.pitch == to.width && source_pitch == to.width) return copy_bytes(to.data, source, to.span());
  for (std::size_t row = 0; row < to.height; ++row)
    copy_bytes(to.data + row * to.pitch, source + row * source_pitch, to.width);
}

std::pair<Rows, Rows> sides_of(const Copy& copy) {
  const bool both = copy.kind == cudaMemcpyDeviceToDevice;
  return {Rows(copy.target, copy.target_pitch, copy.width, copy.height,
               both || copy.kind == cudaMemcpyHostToDevice),
          Rows(copy.source, copy.source_pitch, copy.width, copy.height,
               both || copy.kind == cudaMemcpyDeviceToHost)};
}

bool has_bytes(const Copy& copy) {
  require(static_cast<unsigned>(copy.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
          "not a direction");
  return copy.width > 0 && copy.height > 0;
}

// A driver copies a pageable source aside. `promised` says whether the program may rely on that.
CommandPtr plan_copy(const Stream& stream, const Rows& to, const Rows& from, bool promised) {
  const CommandKind kind = to.on_host()     ? CommandKind::download
                           : from.on_host() ? CommandKind::upload
                                            : CommandKind::copy;
  CommandPtr command = make_command(stream, kind, to.pageable() || from.pageable());
  command->amount = to.width * to.height;
  const bool staged = from.pageable() && !to.on_host();
  from.declare(*command, false, staged && promised);
  to.declare(*command, true);
  if (staged) {
    Rows aside = from;
    const std::shared_ptr<std::byte[]> bytes(new std::byte[command->amount]);
    aside.data = bytes.get();
    aside.pitch = aside.width;
    announce_staging(from.data, from.span());
    copy_rows(aside, from.data, from.pitch);
    command->effect = [to, bytes] { return copy_rows(to, bytes.get(), to.width), 0; };
  } else {
    command->effect = [to, from] { return copy_rows(to, from.data, from.pitch), 0; };
  }
  return command;
}

void copy_now(const Copy& copy) {
  const StreamPtr stream = stream_of(nullptr);
  if (!has_bytes(copy)) return;
  if (const auto [to, from] = sides_of(copy); from.pageable()) wait_for_stream(stream);
  const auto [to, from] = sides_of(copy);
  const CommandPtr command = plan_copy(*stream, to, from, true);
  command->blocking = to.on_host() || to.managed() || from.managed() || (from.on_host() && !from.pageable());
  submit(stream, command);
  if (command->blocking) wait_for_command(command, Promise::documented);
}

void copy_in_stream(const Copy& copy, cudaStream_t handle) {
  const StreamPtr stream = stream_of(handle);
  if (!has_bytes(copy)) return;
  const auto [to, from] = sides_of(copy);
  const CommandPtr command = plan_copy(*stream, to, from, false);
  const bool staged = from.pageable(), awaited = to.pageable();
  command->blocking = to.on_host() && from.on_host();
  submit(stream, command);
  if (command->blocking || awaited) {
    wait_for_command(command, command->blocking ? Promise::documented : Promise::none);
  } else if (staged) {
    mark_staged_without_promise(*command);
  }
}

void copy(void* target, const void* source, size_t size, cudaMemcpyKind kind) {
  copy_now({target, size, source, size, size, 1, kind});
}

void copy_async(void* target, const void* source, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  copy_in_stream({target, size, source, size, size, 1, kind}, stream);
}

void copy_2d(void* target, size_t target_pitch, const void* source, size_t source_pitch, size_t width,
             size_t height, cudaMemcpyKind kind) {
  copy_now({target, target_pitch, source, source_pitch, width, height, kind});
}

void copy_2d_async(void* target, size_t target_pitch, const void* source, size_t source_pitch, size_t width,
                   size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  copy_in_stream({target, target_pitch, source, source_pitch, width, height, kind}, stream);
}

template <cudaMemcpyKind Kind>
void copy_by(void* target, const void* source, size_t size) {
  copy(target, source, size, Kind);
}

template <cudaMemcpyKind Kind>
void copy_async_by(void* target, const void* source, size_t size, cudaStream_t stream) {
  copy_async(target, source, size, Kind, stream);
}

// It comes after all earlier work of the three devices and before all later, but the host does not wait.
void copy_peer(void* target, int target_device, const void* source, int source_device, size_t size) {
  const std::array devices = {&current_device(), &device_at(target_device), &device_at(source_device)};
  if (size == 0) return;
  const StreamPtr stream = stream_of(nullptr);
  const auto [to, from] = sides_of({target, size, source, size, size, 1, cudaMemcpyDeviceToDevice});
  const CommandPtr command = plan_copy(*stream, to, from, true);
  for (const Device* device : devices) {
    if (device->barrier) command->dependencies.push_back({device->barrier, true});
    for (const auto& [id, other] : device->busy) command->dependencies.push_back({other->last, true});
  }
  submit(stream, command);
  for (Device* device : devices) device->barrier = command;
}

void copy_peer_async(void* target, int target_device, const void* source, int source_device, size_t size,
                     cudaStream_t stream) {
  device_at(target_device);
  device_at(source_device);
  copy_async(target, source, size, cudaMemcpyDeviceToDevice, stream);
}

// `usual` is the one direction besides those that suit any symbol.
void* in_symbol(const void* symbol, std::size_t size, std::size_t offset, cudaMemcpyKind kind,
                cudaMemcpyKind usual) {
  const Storage& storage = variable_of(symbol).storage();
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection, "a symbol is on the device");
  require_value(offset <= storage.size && size <= storage.size - offset, "the range leaves the variable");
  return storage.data + offset;
}

void to_symbol(const void* symbol, const void* source, size_t size, size_t offset, cudaMemcpyKind kind) {
  copy(in_symbol(symbol, size, offset, kind, cudaMemcpyHostToDevice), source, size, kind);
}

void from_symbol(void* target, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  copy(target, in_symbol(symbol, size, offset, kind, cudaMemcpyDeviceToHost), size, kind);
}

void to_symbol_async(const void* symbol, const void* source, size_t size, size_t offset, cudaMemcpyKind kind,
                     cudaStream_t stream) {
  copy_async(in_symbol(symbol, size, offset, kind, cudaMemcpyHostToDevice), source, size, kind, stream);
}

void from_symbol_async(void* target, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                       cudaStream_t stream) {
  copy_async(target, in_symbol(symbol, size, offset, kind, cudaMemcpyDeviceToHost), size, kind, stream);
}

void fill_rows(void* target, size_t pitch, int value, size_t width, size_t height, cudaStream_t handle,
               bool async) {
  const StreamPtr stream = stream_of(handle);
  if (width == 0 || height == 0) return;
  require_value(width <= pitch, "a row is wider than the pitch");
  const Rows rows(target, pitch, width, height, true);
  const CommandPtr command = make_command(*stream, CommandKind::fill);
  command->amount = width * height;
  rows.declare(*command, true);
  command->effect = [rows, storage = &rows.buffer->storage(), byte = static_cast<std::byte>(value)] {
    for (std::size_t row = 0; row < rows.height; ++row) {
      std::byte* start = rows.data + row * rows.pitch;
      storage->pages ? storage->pages->fill(start, rows.width, {&byte, 1})
                     : fill_bytes(start, rows.width, {&byte, 1});
    }
    return 0;
  };
  command->blocking = !async && (rows.on_host() || rows.managed());
  submit(stream, command);
  if (command->blocking) wait_for_command(command, Promise::documented);
}

void fill(void* target, int value, size_t size) { fill_rows(target, size, value, size, 1, nullptr, false); }
void fill_with_byte(void* target, unsigned char value, size_t size) { fill(target, value, size); }

void fill_async(void* target, int value, size_t size, cudaStream_t stream) {
  fill_rows(target, size, value, size, 1, stream, true);
}

void fill_2d(void* target, size_t pitch, int value, size_t width, size_t height) {
  fill_rows(target, pitch, value, width, height, nullptr, false);
}

void fill_2d_async(void* target, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  fill_rows(target, pitch, value, width, height, stream, true);
}

}  // namespace

ACCORD_TWINS_STREAMED(Memcpy, copy, 4)
ACCORD_TWINS_STREAMED(MemcpyAsync, copy_async, 5)
ACCORD_TWINS_STREAMED(Memcpy2D, copy_2d, 7)
ACCORD_TWINS_STREAMED(Memcpy2DAsync, copy_2d_async, 8)
ACCORD_TWINS(MemcpyPeer, copy_peer, 5)
ACCORD_TWINS_STREAMED(MemcpyPeerAsync, copy_peer_async, 6)
ACCORD_TWINS_STREAMED(MemcpyToSymbol, to_symbol, 5)
ACCORD_TWINS_STREAMED(MemcpyFromSymbol, from_symbol, 5)
ACCORD_TWINS_STREAMED(MemcpyToSymbolAsync, to_symbol_async, 6)
ACCORD_TWINS_STREAMED(MemcpyFromSymbolAsync, from_symbol_async, 6)
ACCORD_TWINS_STREAMED(Memset, fill, 3)
ACCORD_TWINS_STREAMED(MemsetAsync, fill_async, 4)
ACCORD_TWINS_STREAMED(Memset2D, fill_2d, 5)
ACCORD_TWINS_STREAMED(Memset2DAsync, fill_2d_async, 6)
ACCORD_EXPORT_STREAMED(cuMemcpyHtoD, copy_by<cudaMemcpyHostToDevice>, 3)
ACCORD_EXPORT_STREAMED(cuMemcpyDtoH, copy_by<cudaMemcpyDeviceToHost>, 3)
ACCORD_EXPORT_STREAMED(cuMemcpyDtoD, copy_by<cudaMemcpyDeviceToDevice>, 3)
ACCORD_EXPORT_STREAMED(cuMemcpyHtoDAsync, copy_async_by<cudaMemcpyHostToDevice>, 4)
ACCORD_EXPORT_STREAMED(cuMemcpyDtoHAsync, copy_async_by<cudaMemcpyDeviceToHost>, 4)
ACCORD_EXPORT_STREAMED(cuMemsetD8, fill_with_byte, 3)
ACCORD_EXPORT(hipMemcpyHtoD, copy_by<cudaMemcpyHostToDevice>, 3)
ACCORD_EXPORT(hipMemcpyDtoH, copy_by<cudaMemcpyDeviceToHost>, 3)
ACCORD_EXPORT(hipMemcpyDtoD, copy_by<cudaMemcpyDeviceToDevice>, 3)

}  // namespace accord::mock::cuda
