#include "runtime/device.hpp"

#include "runtime/counters.hpp"
#include "runtime/messages.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

// Even a plain run has to poll in the end, or a caller that never waits would pile up queues.
constexpr size_t kMaxUnpolledClosedStreams = 16;

}  // namespace

std::shared_ptr<Context> Device::open() {
  const std::lock_guard lock(mutex_);
  if (opened_) return opened_;
  opened_ = context_.lock();
  if (!opened_) {
    context_ = opened_ = std::make_shared<Context>(info_);
    if (settings().verbose) say(text("device ", number_, " of ", chosen_group()->name, ": ", info_.name));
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

std::shared_ptr<Stream> Device::new_stream(const char* name) {
  std::shared_ptr<Context> context = open();
  std::unique_lock lock(mutex_);
  const std::uint64_t number = ++streams_made_;
  const bool crowded = closed_streams_.size() >= kMaxUnpolledClosedStreams;
  lock.unlock();
  forget_finished_streams(crowded || !settings().plain);
  auto stream = std::make_shared<Stream>(std::move(context), number, name);
  lock.lock();
  streams_.emplace(number, stream);
  return stream;
}

std::shared_ptr<Stream> Device::own_stream() {
  std::unique_lock lock(mutex_);
  if (own_stream_) return own_stream_;
  lock.unlock();
  std::shared_ptr<Stream> made = new_stream("default");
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
    if (poll) stream->poll();
    return !stream->finished();
  });
  lock.lock();
  for (const std::shared_ptr<Stream>& stream : closed) streams_.erase(stream->number());
  std::erase_if(closed_streams_, [&](std::uint64_t number) { return !streams_.contains(number); });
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
  for (const std::shared_ptr<Stream>& stream : all) stream->drain();
  std::optional<Error> first;
  for (const std::shared_ptr<Stream>& stream : all) {
    std::optional<Error> failure = stream->take_failure();
    if (!first) first = std::move(failure);
  }
  forget_finished_streams(false);
  if (first) throw Error(*first);
}

std::shared_ptr<Storage> Device::allocate(Place place, size_t size) {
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
    return std::make_shared<Storage>(context, obtain(*context, place, size));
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
  if (std::optional<DriverBuffer> spare = context.take_spare(place, size)) return std::move(*spare);
  // Freed memory lingers until a wait shows its work to have ended. Do not let much of it pile up.
  const size_t held = context.held_bytes() + (place == Place::device ? size : 0);
  if (held > info_.memory) {
    reclaim(context);
  } else if (held > allocated_bytes_ + info_.memory / 16 && !settings().plain) {
    for (const std::shared_ptr<Stream>& stream : streams()) stream->poll();
  }
  try {
    return context.new_buffer(place, size);
  } catch (const Error&) {
    if (!reclaim(context)) throw;
  }
  return context.new_buffer(place, size);
}

/// Gives the driver back all memory that the caller has freed, and returns whether there was any.
bool Device::reclaim(Context& context) {
  const size_t before = context.held_bytes();
  for (const std::shared_ptr<Stream>& stream : streams()) stream->drain();
  return context.release_spares() || context.held_bytes() < before;
}

}  // namespace accord::impl
