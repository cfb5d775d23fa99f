#include "runtime/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/awaited_ranges.hpp"
#include "runtime/counters.hpp"
#include "runtime/state.hpp"

namespace accord::impl {
namespace {

// Some drivers hang on, or cut short, one command of 2 GiB or more.
constexpr size_t kMaxCommandBytes = size_t{1} << 30;
constexpr size_t kMaxPattern = 128;
constexpr size_t kMinSplitFill = size_t{64} << 10;

/// enqueue(queue, done, bytes, event) enqueues one piece, after `done` bytes in earlier pieces.
template <class Enqueue>
void submit_in_pieces(Stream& stream, Submission&& submission, size_t size, const Enqueue& enqueue) {
  for (size_t done = 0; done < size; done += kMaxCommandBytes) {
    const auto piece = [&](cl_command_queue queue, cl_event* event) {
      return enqueue(queue, done, std::min(size - done, kMaxCommandBytes), event);
    };
    if (size - done <= kMaxCommandBytes) return stream.submit(std::move(submission), piece);
    stream.submit(Submission(submission), piece);
  }
}

/// The width at which drivers fill fastest. It needs both ends of a range aligned to it.
size_t best_pattern(const Stream& stream) { return stream.context().info().is_cpu ? kMaxPattern : 8; }

void fill_range(Stream& stream, const Location& target, size_t offset, size_t size, unsigned char value) {
  unsigned char pattern[kMaxPattern];
  std::memset(pattern, value, sizeof pattern);
  size_t width = best_pattern(stream);
  while ((offset | size) % width != 0) width /= 2;
  submit_in_pieces(stream, {"a memset", {target.storage}}, size,
                   [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                     return clEnqueueFillBuffer(queue, target.buffer(), pattern, width, offset + done, bytes,
                                                0, nullptr, event);
                   });
}

void enqueue_upload(Stream& stream, Location&& to, const char* from, size_t size,
                    std::shared_ptr<const void>&& held) {
  cl_mem buffer = to.buffer();
  submit_in_pieces(stream, {"an upload", {std::move(to.storage), std::move(held)}}, size,
                   [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                     return clEnqueueWriteBuffer(queue, buffer, CL_FALSE, to.offset + done, bytes,
                                                 from + done, 0, nullptr, event);
                   });
}

/// A pageable source must be free on return. Copying it aside spares a wait for the whole stream, unless a
/// download has yet to bring the data.
void upload_staged(Stream& stream, const Location& to, const char* from, size_t size) {
  if (overlaps_awaited_range(from, size)) {
    const OwnWaits own;
    stream.drain();
  }
  for (size_t done = 0; done < size; done += kMaxCommandBytes) {
    const size_t bytes = std::min(size - done, kMaxCommandBytes);
    std::shared_ptr<char[]> staging = std::make_shared_for_overwrite<char[]>(bytes);
    char* const copy = staging.get();
    annotate<&accord_annotations::stage>(from + done, bytes);
    std::memcpy(copy, from + done, bytes);
    enqueue_upload(stream, {to.storage, to.offset + done}, copy, bytes, std::move(staging));
    stream.count_staged(bytes);
  }
}

}  // namespace

void upload(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  LibraryState& state = library();
  state.on_stream(handle, [&](Stream& stream) {
    Location to = state.memory().locate(stream, target, size, "destination");
    std::shared_ptr<const void> pinned = state.memory().pinned(source, size, "source");
    const auto* from = static_cast<const char*>(source);
    if (!pinned && handle != nullptr) return upload_staged(stream, to, from, size);
    enqueue_upload(stream, std::move(to), from, size, std::move(pinned));
  });
  count(Counter::bytes_uploaded, size);
}

void download(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  LibraryState& state = library();
  state.on_stream(handle, [&](Stream& stream) {
    const Location from = state.memory().locate(stream, source, size, "source");
    std::shared_ptr<const void> held = state.memory().pinned(target, size, "destination");
    if (!held) held = await_range(target, size);
    submit_in_pieces(stream, {"a download", {from.storage, std::move(held)}}, size,
                     [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                       return clEnqueueReadBuffer(queue, from.buffer(), CL_FALSE, from.offset + done, bytes,
                                                  static_cast<char*>(target) + done, 0, nullptr, event);
                     });
  });
  count(Counter::bytes_downloaded, size);
}

void copy(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  LibraryState& state = library();
  state.on_stream(handle, [&](Stream& stream) {
    const Location from = state.memory().locate(stream, source, size, "source");
    const Location to = state.memory().locate(stream, target, size, "destination");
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
  LibraryState& state = library();
  state.on_stream(handle, [&](Stream& stream) {
    const Location to = state.memory().locate(stream, target, size, "destination");
    if (size < kMinSplitFill) return fill_range(stream, to, to.offset, size, value);
    const size_t width = best_pattern(stream);
    const size_t head = (width - to.offset % width) % width;
    const size_t body = (size - head) / width * width;
    fill_range(stream, to, to.offset, head, value);
    fill_range(stream, to, to.offset + head, body, value);
    fill_range(stream, to, to.offset + head + body, size - head - body, value);
  });
  count(Counter::bytes_filled, size);
}

}  // namespace accord::impl
