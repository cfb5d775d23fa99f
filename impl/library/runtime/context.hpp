// An open device, and the driver memory that lives on it.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "runtime/annotations.hpp"
#include "runtime/device_groups.hpp"
#include "runtime/programs.hpp"
#include "runtime/svm.hpp"

namespace accord::impl {

enum class Place { device, pinned };

// A stream's priority. As in DBCSR's CUDA backend, a number below the range asks for the default.
inline constexpr int kDefaultPriority = -1;
inline constexpr int kGreatestPriority = 1;
inline constexpr int kLeastPriority = 3;

/// One buffer of the driver's. A pinned one stays mapped for its whole life.
struct DriverBuffer {
  SvmBlock svm;  ///< What the buffer wraps, if anything. It comes first, so as to end last.
  cl::Buffer buffer;
  size_t size = 0;
  void* host = nullptr;
};

/// Streams and memory share ownership of their context, so it closes when the last of them goes.
class Context : public std::enable_shared_from_this<Context> {
 public:
  explicit Context(const DeviceInfo& info);
  ~Context();

  const DeviceInfo& info() const { return info_; }
  cl_context handle() const { return context_.get(); }
  cl::CommandQueue new_queue(int priority = kDefaultPriority) const;
  KernelTable& kernels() { return kernels_; }
  ProgramTable& programs() { return programs_; }

  /// A spare buffer that fits closely.
  std::optional<DriverBuffer> take_spare(Place place, size_t size);
  /// Committed, so that a lack of memory shows here and not at first use.
  DriverBuffer new_buffer(Place place, size_t size);
  /// The caller has freed a buffer of this size, which give_back will bring once its commands have ended.
  void expect_back(size_t size) { surplus_bytes_ += size; }
  /// Takes back a buffer that no queued command uses.
  void give_back(DriverBuffer memory, bool exposed);

  /// Whether buffers that come back are kept as spares.
  void keep_spares(bool keep) { keeps_spares_ = keep; }
  void release_spares();
  /// Device memory held from the driver: in use, awaiting queued work, or spare.
  size_t held_bytes() const { return held_bytes_; }
  /// Device and pinned memory that the caller has freed and the driver has not got back.
  size_t surplus_bytes() const { return surplus_bytes_; }
  /// Rises whenever the driver gets a buffer back.
  std::uint64_t releases() const { return releases_; }
  /// Whether, since the last call, the driver got back a buffer that the caller's own commands may have held.
  bool take_exposed_release() { return exposed_release_.exchange(false); }

 private:
  cl_mem_flags buffer_flags(Place place) const;
  void commit(cl_mem buffer);
  bool unmap(const DriverBuffer& memory);
  void release(DriverBuffer memory);

  const DeviceInfo& info_;
  cl::Context context_;
  cl::CommandQueue service_;  ///< Never waits for a stream, so neither do allocations.
  std::mutex service_mutex_;  ///< Drivers are least tested with many threads on one queue.
  KernelTable kernels_{[this](const Recipe& recipe) { return build_kernel(handle(), info_, recipe); }};
  ProgramTable programs_{handle(), info_};
  std::atomic<size_t> held_bytes_ = 0;
  std::atomic<size_t> surplus_bytes_ = 0;
  std::atomic<std::uint64_t> releases_ = 0;
  std::atomic<bool> exposed_release_ = false;
  std::atomic<bool> keeps_spares_ = false;
  std::mutex mutex_;
  std::deque<DriverBuffer> spares_;  ///< Oldest first.
  size_t spare_bytes_ = 0;
};

/// A buffer in use. The caller's pointer and each queued command hold a share, which is how a free with work
/// in flight is safe without waiting.
class Storage {
 public:
  /// `size` is what was asked for.
  Storage(std::shared_ptr<Context> context, DriverBuffer memory, size_t size, Owner owner)
      : context_(std::move(context)), memory_(std::move(memory)), owner_(owner) {
    if (owner == Owner::library) {
      mark_as_own(buffer());
    } else {
      annotate<&accord_annotations::hand_out>(buffer(), size_t{0}, size);
    }
  }
  ~Storage() { context_->give_back(std::move(memory_), exposed_); }

  /// The caller is done with it. Call once, before the last share goes.
  void retire() {
    context_->expect_back(memory_.size);
    if (owner_ == Owner::caller) annotate<&accord_annotations::take_back>(buffer(), size_t{0});
  }

  const Context& context() const { return *context_; }
  cl_mem buffer() const { return memory_.buffer.get(); }
  void* host() const { return memory_.host; }
  /// Null unless it lies in shared virtual memory.
  void* svm_address() const { return memory_.svm.get(); }

  /// The caller's own commands hold no share, so from now on only the driver knows when the buffer is idle.
  cl_mem expose() {
    exposed_ = true;
    return buffer();
  }

 private:
  std::shared_ptr<Context> context_;
  DriverBuffer memory_;
  Owner owner_;
  std::atomic<bool> exposed_ = false;
};

}  // namespace accord::impl
