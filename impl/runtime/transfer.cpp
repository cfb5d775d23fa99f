#include "runtime/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/counters.hpp"
#include "runtime/runtime.hpp"

namespace accord::impl {
namespace {

// Some drivers hang on, or cut short, one command of 2 GiB or more.
constexpr size_t max_command_bytes = size_t{1} << 30;
// Drivers fill fastest with a wide pattern, which needs both ends of the range aligned to it.
constexpr size_t wide_pattern = 16;
constexpr size_t min_split_fill = size_t{64} << 10;

/// enqueue(queue, done, bytes, event) enqueues one piece, after `done` bytes in earlier pieces.
template <class Enqueue>
void submit_in_pieces(Stream& stream, const Command& command, size_t size, const Enqueue& enqueue) {
  for (size_t done = 0; done < size; done += max_command_bytes) {
    stream.submit(command, [&](cl_command_queue queue, cl_event* event) {
      return enqueue(queue, done, std::min(size - done, max_command_bytes), event);
    });
  }
}

void fill_range(Stream& stream, const Location& target, size_t offset, size_t size, unsigned char value) {
  unsigned char pattern[wide_pattern];
  std::memset(pattern, value, sizeof pattern);
  size_t width = wide_pattern;
  while ((offset | size) % width != 0) width /= 2;
  submit_in_pieces(stream, {"a memset", {target.storage}}, size,
                   [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                     return clEnqueueFillBuffer(queue, target.buffer(), pattern, width, offset + done, bytes,
                                                0, nullptr, event);
                   });
}

}  // namespace

void upload(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  Runtime& runtime = Runtime::get();
  runtime.on_stream(handle, [&](Stream& stream) {
    const Location to = runtime.memory().locate(stream, target, size, "destination");
    std::shared_ptr<const void> held = runtime.memory().pinned(source, size, "source");
    const auto* from = static_cast<const char*>(source);
    // A blocking write would free the source too, but only by waiting for the whole stream.
    const bool staged = !held && handle != nullptr;
    if (staged) {
      const std::shared_ptr<char[]> staging(new char[size]);
      from = static_cast<const char*>(std::memcpy(staging.get(), source, size));
      held = staging;
    }
    submit_in_pieces(stream, {"an upload", {to.storage, std::move(held)}}, size,
                     [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                       return clEnqueueWriteBuffer(queue, to.buffer(), CL_FALSE, to.offset + done, bytes,
                                                   from + done, 0, nullptr, event);
                     });
    if (staged) stream.note_staged(size);
  });
  count(Counter::bytes_uploaded, size);
}

void download(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  Runtime& runtime = Runtime::get();
  runtime.on_stream(handle, [&](Stream& stream) {
    const Location from = runtime.memory().locate(stream, source, size, "source");
    submit_in_pieces(stream,
                     {"a download", {from.storage, runtime.memory().pinned(target, size, "destination")}},
                     size, [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                       return clEnqueueReadBuffer(queue, from.buffer(), CL_FALSE, from.offset + done, bytes,
                                                  static_cast<char*>(target) + done, 0, nullptr, event);
                     });
  });
  count(Counter::bytes_downloaded, size);
}

void copy(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  Runtime& runtime = Runtime::get();
  runtime.on_stream(handle, [&](Stream& stream) {
    const Location from = runtime.memory().locate(stream, source, size, "source");
    const Location to = runtime.memory().locate(stream, target, size, "destination");
    if (target == source) return;
    if (from.storage == to.storage && from.offset < to.offset + size && to.offset < from.offset + size) {
      throw Error(CL_MEM_COPY_OVERLAP, text("the ", size, " bytes at the source ", source,
                                            " and the destination ", target, " overlap"));
    }
    submit_in_pieces(stream, {"a device copy", {from.storage, to.storage}}, size,
                     [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                       return clEnqueueCopyBuffer(queue, from.buffer(), to.buffer(), from.offset + done,
                                                  to.offset + done, bytes, 0, nullptr, event);
                     });
  });
  count(Counter::bytes_copied, size);
}

void fill(void* handle, void* target, unsigned char value, size_t size) {
  if (size == 0) return;
  Runtime& runtime = Runtime::get();
  runtime.on_stream(handle, [&](Stream& stream) {
    const Location to = runtime.memory().locate(stream, target, size, "destination");
    if (size < min_split_fill) return fill_range(stream, to, to.offset, size, value);
    const size_t head = (wide_pattern - to.offset % wide_pattern) % wide_pattern;
    const size_t body = (size - head) / wide_pattern * wide_pattern;
    fill_range(stream, to, to.offset, head, value);
    fill_range(stream, to, to.offset + head, body, value);
    fill_range(stream, to, to.offset + head + body, size - head - body, value);
  });
  count(Counter::bytes_filled, size);
}

}  // namespace accord::impl
