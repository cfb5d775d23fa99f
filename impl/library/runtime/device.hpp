// One device of the chosen backend: its context, streams and memory budget.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/context.hpp"
#include "runtime/stream.hpp"

namespace accord::impl {

class Device {
 public:
  /// `all` is the list that it is in.
  Device(int number, const DeviceInfo& info, std::deque<Device>& all)
      : number_(number), info_(info), all_(all) {}

  int number() const { return number_; }
  const DeviceInfo& info() const { return info_; }

  /// Opens the device on first use, so that nothing is held on one that is only counted or chosen.
  std::shared_ptr<Context> open();
  /// Waits for all work and releases all that the caller holds no handle to.
  void close();
  /// The same without the wait.
  void release_own_objects();

  std::shared_ptr<Stream> new_stream(const char* name, int priority);
  /// Does not wait. synchronize() covers the stream until its work has ended.
  void close_stream(const std::shared_ptr<Stream>& stream);
  std::vector<std::shared_ptr<Stream>> streams();
  void synchronize();
  /// The same wait for the library's own ends. It leaves failures for the caller's next wait to report.
  void drain();

  /// Runs work(stream) as CUDA's default stream would: after all earlier work and before all later work.
  template <class Work>
  void run_alone(const Work& work) {
    synchronize();
    const std::shared_ptr<Stream> stream = own_stream();
    work(*stream);
    stream->synchronize();
  }

  /// The same for work that its caller does again if told of a failure, as DBCSR does with a stack. It throws
  /// only if the work is not queued. A failed wait, before or after, is for the caller's next wait to report.
  template <class Work>
  void run_alone_at_most_once(const Work& work) {
    try {
      synchronize();
    } catch (const Error& error) {
      deferred_.store(error);
      throw;
    }
    const std::shared_ptr<Stream> stream = own_stream();
    work(*stream);
    try {
      stream->synchronize();
    } catch (const Error& error) {
      deferred_.store(error);
      stream->report_later([&] { stream->drain(); });  // A wait that fails may not have waited.
    }
  }

  std::shared_ptr<Storage> allocate(Place place, size_t size, Owner owner);
  /// The caller has freed device memory, though queued work may hold it a little longer.
  void deduct_freed(size_t size) { allocated_bytes_ -= size; }
  size_t free_bytes() const { return info_.memory - allocated_bytes_; }

 private:
  std::shared_ptr<Stream> own_stream();
  void forget_finished_streams(bool poll);
  std::shared_ptr<Context> context_if_open();
  void reserve(size_t size);
  DriverBuffer obtain(Context& context, Place place, size_t size);
  /// Pinned memory is the host's, so all devices draw on the same.
  bool shares_memory_with(const Device& other, Place place) const {
    return place == Place::pinned || &other == this;
  }
  bool reclaim();
  std::uint64_t releases_for(Place place);

  const int number_;
  const DeviceInfo& info_;
  std::deque<Device>& all_;
  DeferredFailure deferred_;
  std::atomic<size_t> allocated_bytes_ = 0;
  std::mutex mutex_;                 ///< Guards the rest, and is never held during a wait.
  std::shared_ptr<Context> opened_;  ///< Keeps the context between open() and close().
  std::weak_ptr<Context> context_;   ///< Finds it again if the caller's objects outlive close().
  std::shared_ptr<Stream> own_stream_;
  std::map<std::uint64_t, std::shared_ptr<Stream>> streams_;  ///< By age, so that waits come in one order.
  std::vector<std::uint64_t> closed_streams_;
  size_t closed_after_sweep_ = 0;
  std::uint64_t streams_made_ = 0;
};

}  // namespace accord::impl
