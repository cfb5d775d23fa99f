#include "runtime/device.hpp"

#include <chrono>
#include <thread>

#include "runtime/counters.hpp"
#include "runtime/messages.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

// Freed memory lingers until a wait shows its work to have ended. Past this share of the device, an
// allocation polls for it.
constexpr size_t kLingeringShare = 16;
// How long an allocation that found no room waits for other threads to finish giving memory back.
constexpr auto kReclaimPatience = std::chrono::seconds(1);
// Other threads may take and free again what was just reclaimed, so an allocation tries for as long as memory
// comes back. The limit ends one that can never fit while they go on.
constexpr int kAllocationAttempts = 64;

}  // namespace

std::shared_ptr<Context> Device::open() {
  const std::lock_guard lock(mutex_);
  if (opened_) return opened_;
  opened_ = context_.lock();
  if (!opened_) {
    context_ = opened_ = std::make_shared<Context>(info_);
    if (settings().verbose) {
      say(text("device ", number_, " of ", chosen_group()->name, ": ", info_.name, ", with ",
               info_.habits.driver, " habits"));
    }
  }
  opened_->keep_spares(!settings().plain);
  return opened_;
}

void Device::close() {
  release_own_objects();
  synchronize();
}

void Device::release_own_objects() {
  std::shared_ptr<Context> context;
  std::shared_ptr<Stream> own;
  {
    const std::lock_guard lock(mutex_);
    context.swap(opened_);
    own.swap(own_stream_);
  }
  if (context) {
    context->keep_spares(false);
    context->release_spares();
  }
  if (own) close_stream(own);
}

std::shared_ptr<Stream> Device::new_stream(const char* name, int priority) {
  std::shared_ptr<Context> context = open();
  std::unique_lock lock(mutex_);
  const std::uint64_t number = ++streams_made_;
  // Only once their number has doubled, so that streams which stay busy cost each new one a constant time.
  const bool due = closed_streams_.size() >= std::max(settings().poll_threshold(1), 2 * closed_after_sweep_);
  lock.unlock();
  if (due) forget_finished_streams(true);
  auto stream = std::make_shared<Stream>(std::move(context), deferred_, number, name, priority);
  lock.lock();
  streams_.emplace(number, stream);
  return stream;
}

std::shared_ptr<Stream> Device::own_stream() {
  std::unique_lock lock(mutex_);
  if (own_stream_) return own_stream_;
  lock.unlock();
  std::shared_ptr<Stream> made = new_stream("default", kDefaultPriority);
  made->mark_queue_as_own();
  lock.lock();
  if (own_stream_) {
    streams_.erase(made->number());  // Another thread was quicker.
  } else {
    own_stream_ = made;
  }
  return own_stream_;
}

void Device::close_stream(const std::shared_ptr<Stream>& stream) {
  stream->report_later([&] { stream->close(); });  // The handle is gone, so the stream must be retired.
  const bool finished = stream->finished();
  const std::lock_guard lock(mutex_);
  if (finished) {
    streams_.erase(stream->number());
  } else {
    closed_streams_.push_back(stream->number());
  }
}

void Device::forget_finished_streams(bool poll) {
  std::vector<std::shared_ptr<Stream>> closed;
  std::unique_lock lock(mutex_);
  for (const std::uint64_t number : closed_streams_) closed.push_back(streams_.at(number));
  lock.unlock();
  std::erase_if(closed, [&](const std::shared_ptr<Stream>& stream) {
    if (poll) stream->report_later([&] { stream->poll(); });
    return !stream->finished();
  });
  lock.lock();
  for (const std::shared_ptr<Stream>& stream : closed) streams_.erase(stream->number());
  std::erase_if(closed_streams_, [&](std::uint64_t number) { return !streams_.contains(number); });
  closed_after_sweep_ = closed_streams_.size();
}

std::vector<std::shared_ptr<Stream>> Device::streams() {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Stream>> all;
  all.reserve(streams_.size());
  for (const auto& entry : streams_) all.push_back(entry.second);
  return all;
}

void Device::synchronize() {
  const std::vector<std::shared_ptr<Stream>> all = streams();
  std::optional<Error> first;
  for (const std::shared_ptr<Stream>& stream : all) {
    try {
      stream->drain();
    } catch (const Error& error) {
      if (!first)
        first = error;  // The other streams may still write to memory that the caller is about to free.
    }
  }
  for (const std::shared_ptr<Stream>& stream : all) {
    std::optional<Error> failure = stream->take_failure();
    if (!first) first = std::move(failure);
  }
  if (driver_annotations != nullptr) {
    if (const std::shared_ptr<Context> context = context_if_open())
      annotate<&accord_annotations::caller_waited>(context->handle());
  }
  forget_finished_streams(false);
  if (first) throw Error(*first);
  deferred_.throw_if_stored();
}

void Device::drain() {
  const OwnWaits own;
  for (const std::shared_ptr<Stream>& stream : streams()) stream->report_later([&] { stream->drain(); });
}

std::shared_ptr<Storage> Device::allocate(Place place, size_t size, Owner owner) {
  const char* const kind = place == Place::pinned ? "pinned" : "device";
  if (size > info_.max_allocation) {
    throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                text("cannot allocate ", size, " bytes of ", kind, " memory: ", info_.name,
                     " allows at most ", info_.max_allocation, " in one allocation"));
  }
  const std::shared_ptr<Context> context = open();
  const size_t budget = place == Place::device ? size : 0;
  reserve(budget);
  try {
    // To a checker, a spare is part of a pool for good, and what is handed out of it is the caller's.
    std::optional<DriverBuffer> spare =
        owner == Owner::caller ? context->take_spare(place, size) : std::nullopt;
    return std::make_shared<Storage>(context, spare ? std::move(*spare) : obtain(*context, place, size), size,
                                     owner);
  } catch (const Error& error) {
    deduct_freed(budget);
    throw Error(error.code(),
                text("cannot allocate ", size, " bytes of ", kind, " memory, with ", allocated_bytes_.load(),
                     " of the device's ", info_.memory, " in use: ", error.what()));
  }
}

/// Drivers that overcommit would accept this memory and end the process on its first use.
void Device::reserve(size_t size) {
  size_t used = allocated_bytes_;
  do {
    if (size > info_.memory - used) {
      throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                  text("cannot allocate ", size, " bytes of device memory: only ", info_.memory - used,
                       " of ", info_.memory, " are free on ", info_.name));
    }
  } while (!allocated_bytes_.compare_exchange_weak(used, used + size));
  count_peak(Counter::peak_device_bytes, static_cast<long long>(used) + static_cast<long long>(size));
}

DriverBuffer Device::obtain(Context& context, Place place, size_t size) {
  if (place == Place::device && context.held_bytes() + size > info_.memory) {
    reclaim();
  } else if (context.surplus_bytes() > settings().poll_threshold(info_.memory / kLingeringShare)) {
    for (const std::shared_ptr<Stream>& stream : streams()) stream->report_later([&] { stream->poll(); });
  }
  for (int attempt = 1;; ++attempt) {
    const std::uint64_t releases = releases_for(place);
    try {
      return context.new_buffer(place, size);
    } catch (const Error&) {
      if (attempt == kAllocationAttempts) throw;
      bool exposed = false;
      for (Device& device : all_) {
        if (!shares_memory_with(device, place)) continue;
        exposed = device.reclaim() || exposed;
      }
      if (!exposed && releases_for(place) == releases) throw;
    }
  }
}

std::shared_ptr<Context> Device::context_if_open() {
  const std::lock_guard lock(mutex_);
  return context_.lock();
}

std::uint64_t Device::releases_for(Place place) {
  std::uint64_t releases = 0;
  for (Device& device : all_) {
    const std::shared_ptr<Context> context =
        shares_memory_with(device, place) ? device.context_if_open() : nullptr;
    if (context) releases += context->releases();
  }
  return releases;
}

/// Gives the driver back all memory that the caller has freed. Returns whether the driver may have held some
/// of it for the caller's own commands, which have now ended too.
bool Device::reclaim() {
  const std::shared_ptr<Context> context = context_if_open();
  if (!context) return false;
  const auto deadline = std::chrono::steady_clock::now() + kReclaimPatience;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    drain();
    context->release_spares();
    if (context->surplus_bytes() == 0 || std::chrono::steady_clock::now() > deadline) break;
  }
  return context->take_exposed_release();
}

}  // namespace accord::impl
