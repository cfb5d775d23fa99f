#include "runtime/stream.hpp"

#include <utility>

#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

// A caller's waits normally empty the list of pending commands. These bound it for one that never waits.
constexpr size_t kCommandsBetweenPolls = 1024;
constexpr size_t kStagedBytesBetweenPolls = size_t{64} << 20;

}  // namespace

bool Record::reached() const {
  if (!stream) return true;
  stream->flush_up_to(position);
  const cl_int status = event_status(*marker);
  if (status > CL_COMPLETE) return false;
  stream->conclude(position, status);
  return true;
}

void Record::wait() const {
  if (!stream) return;
  const cl_int code = marker->wait();
  if (code == CL_SUCCESS) return stream->conclude(position, CL_COMPLETE);
  reached();  // Names the failed command, if that is the cause.
  check(code, "clWaitForEvents");
}

Stream::Stream(std::shared_ptr<Context> context, DeferredFailure& deferred, std::uint64_t number,
               const char* name, int priority)
    : context_(std::move(context)),
      habits_(context_->info().habits),
      commands_between_polls_(settings().poll_threshold(kCommandsBetweenPolls)),
      deferred_(deferred),
      number_(number),
      name_(name != nullptr && *name != 0 ? text("stream \"", name, "\"") : text("stream ", number)),
      queue_(context_->new_queue(priority)) {
  if (name != nullptr && *name != 0) annotate<&accord_annotations::name_queue>(queue_.get(), name);
}

cl_command_queue Stream::expose() {
  const std::lock_guard lock(mutex_);
  exposed_ = true;
  return queue_.get();
}

void Stream::follow_up(std::unique_lock<std::mutex>& lock, bool flush) {
  const std::uint64_t position = submitted_;
  const bool due =
      submitted_ - polled_at_ >= commands_between_polls_ && pending_.size() >= commands_between_polls_;
  lock.unlock();
  if (!flush && !due) return;
  report_later([&] {
    // Some drivers start nothing until a flush, and the caller expects work to overlap with its own.
    if (flush) flush_up_to(position);
    if (due) poll();
  });
}

SharedEvent Stream::enqueue_marker(Owner owner) {
  const auto enqueue =
      habits_.marker_waits_for_other_queues ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList;
  add({"an event record"}, nullptr, true, owner,
      [&](cl_command_queue queue, cl_event* event) { return enqueue(queue, 0, nullptr, event); });
  return pending_.back().event;
}

/// OpenCL promises no progress to a query or to another queue's wait without a flush, so those flush on every
/// driver. One flush is enough, however often a caller asks.
void Stream::flush_up_to(std::uint64_t position) {
  if (flushed_.load(std::memory_order_acquire) >= position) return;
  check(clFlush(queue_.get()), "clFlush");
  flushed_.store(position, std::memory_order_release);
}

Record Stream::record(Owner owner) {
  std::unique_lock lock(mutex_);
  SharedEvent marker = enqueue_marker(owner);
  Record record{shared_from_this(), submitted_, std::move(marker)};
  follow_up(lock, !habits_.submits_unasked);
  return record;
}

void Stream::wait_for(const Record& record) {
  if (!record.stream || record.stream.get() == this) return;
  if (record.stream->context_ != context_) return record.wait();  // Events do not cross OpenCL contexts.
  record.stream->flush_up_to(record.position);
  std::unique_lock lock(mutex_);
  add({"a wait for an event"}, &record, !habits_.waits_report_failures, Owner::library,
      [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueBarrierWithWaitList(queue, 1, &(*record.marker)(), event);
      });
  follow_up(lock, false);
}

void Stream::drain() {
  std::unique_lock lock(mutex_);
  if (pending_.empty() && !exposed_) return;
  const std::uint64_t position = submitted_;
  const bool closed = closed_;
  lock.unlock();
  const cl_int code = clFinish(queue_.get());
  collect(position, code == CL_SUCCESS);
  lock.lock();
  if (closed && code == CL_SUCCESS) exposed_ = false;
  // A failed command explains a failed wait better than the wait's own code.
  if (!failure_ || failure_->last) check(code, "clFinish");
}

std::optional<Error> Stream::take_failure() {
  const std::lock_guard lock(mutex_);
  if (!failure_ || failure_->last) return std::nullopt;
  failure_->last = submitted_;
  return failure_->error;
}

void Stream::synchronize() {
  drain();
  annotate<&accord_annotations::caller_waited>(queue_.get());
  if (const std::optional<Error> failure = take_failure()) throw Error(*failure);
  deferred_.throw_if_stored();
}

void Stream::poll() {
  const OwnWaits own;
  std::unique_lock lock(mutex_);
  if (pending_.empty()) return;
  if (!pending_.back().event) enqueue_marker();
  const std::uint64_t position = polled_at_ = submitted_;
  staged_bytes_ = 0;
  lock.unlock();
  flush_up_to(position);
  collect(position, false);
}

void Stream::count_staged(size_t bytes) {
  std::unique_lock lock(mutex_);
  staged_bytes_ = (pending_.size() > 1 ? staged_bytes_ : 0) + bytes;
  const bool due =
      staged_bytes_ >= settings().poll_threshold(kStagedBytesBetweenPolls) && staged_bytes_ > bytes;
  lock.unlock();
  if (due) poll();
}

std::shared_ptr<Scratch> Stream::exchange_scratch(std::shared_ptr<Scratch> scratch) {
  const std::lock_guard lock(mutex_);
  return std::exchange(scratch_, std::move(scratch));
}

bool Stream::idle() {
  const std::lock_guard lock(mutex_);
  return pending_.empty();
}

void Stream::close() {
  exchange_scratch(nullptr);
  const std::lock_guard lock(mutex_);
  closed_ = true;
  mark_queue_as_own();
  // From here on the marker stands for the caller's own commands too.
  if (exposed_ || (!pending_.empty() && !pending_.back().event)) enqueue_marker();
  exposed_ = false;
  if (!pending_.empty() && !habits_.submits_unasked) flush_up_to(submitted_);
}

bool Stream::finished() {
  const std::lock_guard lock(mutex_);
  return closed_ && !exposed_ && pending_.empty() && (!failure_ || failure_->last);
}

void Stream::collect(std::uint64_t position, bool reached) {
  // Depth first, so that a failure is known on a stream before those that waited for it ask. The path is on
  // the heap, since a chain of streams may be of any length.
  Ended ended = take_ended(position, reached);
  std::vector<Ended> consumers;
  for (;;) {
    if (ended.find_wait()) {
      const Record& awaited = ended.entries[ended.next].awaited;
      Ended producer = awaited.stream->take_ended(awaited.position, ended.succeeded);
      if (producer.find_wait()) {
        consumers.push_back(std::exchange(ended, std::move(producer)));
      } else {
        ended.stream->inherit_failure(ended.entries[ended.next++]);
      }
    } else if (consumers.empty()) {
      return;
    } else {
      ended = std::move(consumers.back());
      consumers.pop_back();
      ended.stream->inherit_failure(ended.entries[ended.next++]);
    }
  }
}

/// Releasing memory may wait for the driver, so the entries are destroyed by the caller, after the lock.
Stream::Ended Stream::take_ended(std::uint64_t position, bool reached) {
  const std::lock_guard lock(mutex_);
  const bool trusted = reached && habits_.waits_report_failures;
  bool succeeded = true;
  size_t size = 0;
  for (size_t i = 0; i < pending_.size() && pending_[i].position <= position; ++i) {
    const Pending& entry = pending_[i];
    if (!trusted && !entry.event) continue;  // A later marker speaks for it.
    const cl_int status = trusted ? CL_COMPLETE : event_status(*entry.event);
    if (status > CL_COMPLETE && !reached) break;
    if (status < CL_COMPLETE) {
      succeeded = false;
      store_failure(Error(status, text(entry.submission.name, " on ", name_, " failed on the device with ",
                                       error_name(status), " (", status, ")")),
                    entry.position);
    }
    size = i + 1;
  }
  const auto end = pending_.begin() + static_cast<std::ptrdiff_t>(size);
  Ended ended{this, {std::make_move_iterator(pending_.begin()), std::make_move_iterator(end)}, succeeded};
  pending_.erase(pending_.begin(), end);
  return ended;
}

void Stream::inherit_failure(const Pending& wait) {
  if (const std::optional<Error> failure = wait.awaited.stream->failure_before(wait.awaited.position)) {
    const std::lock_guard lock(mutex_);
    store_failure(*failure, wait.position);
  }
}

void Stream::store_failure(const Error& error, std::uint64_t position) {
  // The earliest failure is the cause of those that follow.
  if (!failure_ || failure_->last || position <= failure_->first) failure_ = Failure{error, position, {}};
}

std::optional<Error> Stream::failure_before(std::uint64_t position) {
  const std::lock_guard lock(mutex_);
  if (!failure_ || position < failure_->first || position > failure_->last.value_or(position))
    return std::nullopt;
  return failure_->error;
}

void Stream::conclude(std::uint64_t position, cl_int marker_status) {
  collect(position, marker_status == CL_COMPLETE);
  if (const std::optional<Error> failure = failure_before(position)) throw Error(*failure);
  check(marker_status, "the work before the event");
  deferred_.throw_if_stored();
}

}  // namespace accord::impl
