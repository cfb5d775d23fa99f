#include "runtime/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <list>
#include <utility>

#include "runtime/counters.hpp"
#include "runtime/state.hpp"

namespace accord::impl {
namespace {

// Some drivers hang on, or cut short, one command of 2 GiB or more.
constexpr size_t kMaxCommandBytes = size_t{1} << 30;
constexpr size_t kMaxPattern = 128;
constexpr size_t kMinSplitFill = size_t{64} << 10;

/// The pageable host ranges that queued downloads have yet to write.
class AwaitedRanges {
 public:
  static AwaitedRanges& get() {
    static auto* const instance = new AwaitedRanges;
    return *instance;
  }

  /// The range is listed for as long as the result lives.
  std::shared_ptr<const void> add(const void* start, size_t size) {
    std::unique_lock lock(mutex_);
    const auto entry = ranges_.emplace(ranges_.end(), reinterpret_cast<std::uintptr_t>(start), size);
    lock.unlock();
    return {start, [this, entry](const void*) {
              const std::lock_guard removing(mutex_);
              ranges_.erase(entry);
            }};
  }

  bool overlap(const void* start, size_t size) {
    const auto first = reinterpret_cast<std::uintptr_t>(start);
    const std::lock_guard lock(mutex_);
    return std::any_of(ranges_.begin(), ranges_.end(), [&](const auto& range) {
      return first < range.first + range.second && range.first < first + size;
    });
  }

 private:
  std::mutex mutex_;
  std::list<std::pair<std::uintptr_t, size_t>> ranges_;
};

/// enqueue(queue, done, bytes, event) enqueues one piece, after `done` bytes in earlier pieces.
template <class Enqueue>
void submit_in_pieces(Stream& stream, Submission command, size_t size, const Enqueue& enqueue) {
  for (size_t done = 0; done < size; done += kMaxCommandBytes) {
    const bool last = size - done <= kMaxCommandBytes;
    stream.submit({command.name, last ? std::exchange(command.holds, {}) : command.holds},
                  [&](cl_command_queue queue, cl_event* event) {
                    return enqueue(queue, done, std::min(size - done, kMaxCommandBytes), event);
                  });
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

}  // namespace

void upload(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  LibraryState& state = library();
  state.on_stream(handle, [&](Stream& stream) {
    Location to = state.memory().locate(stream, target, size, "destination");
    cl_mem buffer = to.buffer();
    std::shared_ptr<const void> held = state.memory().pinned(source, size, "source");
    const auto* from = static_cast<const char*>(source);
    // A pageable source must be free on return. Copying it aside spares a wait for the whole stream, unless
    // a download has yet to bring the data.
    const bool staged = !held && handle != nullptr;
    if (staged && AwaitedRanges::get().overlap(source, size)) stream.drain();
    if (staged) {
      const std::shared_ptr<char[]> staging(new char[size]);
      from = static_cast<const char*>(std::memcpy(staging.get(), source, size));
      held = staging;
    }
    submit_in_pieces(stream, {"an upload", {std::move(to.storage), std::move(held)}}, size,
                     [&](cl_command_queue queue, size_t done, size_t bytes, cl_event* event) {
                       return clEnqueueWriteBuffer(queue, buffer, CL_FALSE, to.offset + done, bytes,
                                                   from + done, 0, nullptr, event);
                     });
    if (staged) stream.count_staged(size);
  });
  count(Counter::bytes_uploaded, size);
}

void download(void* handle, void* target, const void* source, size_t size) {
  if (size == 0) return;
  LibraryState& state = library();
  state.on_stream(handle, [&](Stream& stream) {
    const Location from = state.memory().locate(stream, source, size, "source");
    std::shared_ptr<const void> held = state.memory().pinned(target, size, "destination");
    if (!held) held = AwaitedRanges::get().add(target, size);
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
