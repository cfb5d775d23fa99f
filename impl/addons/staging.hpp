// Large copies between the device and host memory of any kind. A driver passes pageable memory through pinned
// memory on one thread, at a fraction of the link's speed. This does so on all, while the link is busy.
#pragma once

#include <array>
#include <cstring>

#include "device_work.hpp"
#include "parallel.hpp"

namespace accord::impl {

class Staging {
 public:
  explicit Staging(offloadStream_t stream) : stream_(stream) {}

  /// A pinned source is in use until the stream is synchronised.
  void upload(void* device, const void* host, size_t bytes) {
    if (is_pinned(host, bytes)) return offloadMemcpyAsyncHtoD(device, host, bytes, stream_);
    for (size_t done = 0; done < bytes; done += kSlotBytes) {
      const size_t size = std::min(kSlotBytes, bytes - done);
      void* pinned = free_memory(next_, size);
      copy(pinned, static_cast<const char*>(host) + done, size);
      offloadMemcpyAsyncHtoD(static_cast<char*>(device) + done, pinned, size, stream_);
      mark_busy(next_++);
    }
  }

  /// Returns when the bytes have arrived.
  void download(void* host, const void* device, size_t bytes) {
    if (is_pinned(host, bytes)) {
      offloadMemcpyAsyncDtoH(host, device, bytes, stream_);
      return offloadStreamSynchronize(stream_);
    }
    const auto size_of = [bytes](size_t piece) { return std::min(kSlotBytes, bytes - piece * kSlotBytes); };
    const size_t pieces = piece_count(bytes, kSlotBytes);
    for (size_t asked = 0, arrived = 0; arrived < pieces; ++arrived) {
      for (; asked < std::min(pieces, arrived + slots_.size()); ++asked) {
        offloadMemcpyAsyncDtoH(free_memory(asked, size_of(asked)),
                               static_cast<const char*>(device) + asked * kSlotBytes, size_of(asked),
                               stream_);
        mark_busy(asked);
      }
      copy(static_cast<char*>(host) + arrived * kSlotBytes, free_memory(arrived, 0), size_of(arrived));
    }
  }

 private:
  /// The link takes about 0.1 ms for a slot, which hides the calls around it.
  static constexpr size_t kSlotBytes = size_t{4} << 20;
  static constexpr size_t kBytesPerThread = size_t{256} << 10;

  struct Slot {
    PinnedArray memory;
    OwnedEvent event = new_event();
  };

  static bool is_pinned(const void* host, size_t bytes) {
    const int pinned = accord_is_pinned(host, bytes);
    check_library(pinned);
    return pinned != 0;
  }

  static void copy(void* to, const void* from, size_t bytes) {
    in_pieces(bytes, kBytesPerThread, [=](size_t begin, size_t end) {
      std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
    });
  }

  /// Waits for the slot's last copy.
  void* free_memory(size_t slot, size_t bytes) {
    offloadEventSynchronize(slots_[slot % slots_.size()].event.get());
    return slots_[slot % slots_.size()].memory.reserve(bytes);
  }

  void mark_busy(size_t slot) { offloadEventRecord(slots_[slot % slots_.size()].event.get(), stream_); }

  offloadStream_t stream_;
  std::array<Slot, 4> slots_;
  size_t next_ = 0;
};

}  // namespace accord::impl
