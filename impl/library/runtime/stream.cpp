#include "runtime/stream.hpp"

#include <vector>

#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

// A caller's waits normally empty the list of pending commands. These bound it for one that never waits.
constexpr std::uint64_t kCommandsBetweenPolls = 1024;
constexpr size_t kStagedBytesBetweenPolls = size_t{64} << 20;

SharedEvent share_event(cl_event event) {
  return event != nullptr ? std::make_shared<cl::Event>(event) : nullptr;
}

}  // namespace

bool Record::reached() const {
  if (!stream) return true;
  stream->submit_marker();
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

Stream::Stream(std::shared_ptr<Context> context, std::uint64_t number, const char* name)
    : context_(std::move(context)),
      number_(number),
      name_(name != nullptr && *name != 0 ? text("stream \"", name, "\"") : text("stream ", number)),
      queue_(context_->new_queue()) {}

cl_command_queue Stream::expose() {
  const std::lock_guard lock(mutex_);
  exposed_ = true;
  return queue_.get();
}

void Stream::append(Submission command, cl_event event, std::unique_lock<std::mutex>& lock) {
  Pending* const last = pending_.empty() ? nullptr : &pending_.back();
  if (event == nullptr && last != nullptr && !last->event && !last->awaited.stream &&
      last->command.holds == command.holds) {
    last->position = ++submitted_;  // One entry serves a run of commands that hold the same.
  } else {
    pending_.push_back({++submitted_, std::move(command), share_event(event), {}});
  }
  const bool due = poll_is_due();
  lock.unlock();
  report_later([&] {
    // Some drivers start nothing until a flush, and the caller expects work to overlap with its own.
    if (!context_->info().self_reporting) flush();
    if (due) poll();
  });
}

bool Stream::poll_is_due() const {
  return pending_.size() >= kCommandsBetweenPolls && submitted_ - polled_at_ >= kCommandsBetweenPolls &&
         !settings().plain;
}

SharedEvent Stream::enqueue_marker() {
  cl_event event = nullptr;
  // In an in-order queue the two mean the same, but NVIDIA's marker also waits for other queues' kernels.
  const auto enqueue =
      context_->info().self_reporting ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList;
  check(enqueue(queue_.get(), 0, nullptr, &event), "enqueuing a marker");
  pending_.push_back({++submitted_, {"an event record"}, share_event(event), {}});
  if (!context_->info().self_reporting) flush();
  return pending_.back().event;
}

/// OpenCL promises no progress to a query or to another queue's wait without a flush. Other drivers had
/// theirs with the marker, but here it would slow down the commonest case, a record and a wait on the host.
void Stream::submit_marker() {
  if (context_->info().self_reporting) flush();
}

void Stream::flush() { check(clFlush(queue_.get()), "clFlush"); }

Record Stream::record() {
  std::unique_lock lock(mutex_);
  SharedEvent marker = enqueue_marker();
  Record record{shared_from_this(), submitted_, std::move(marker)};
  const bool due = poll_is_due();
  lock.unlock();
  if (due) poll();
  return record;
}

void Stream::wait_for(const Record& record) {
  if (!record.stream || record.stream.get() == this) return;
  if (record.stream->context_ != context_) return record.wait();  // Events do not cross OpenCL contexts.
  record.stream->submit_marker();
  const std::lock_guard lock(mutex_);
  cl_event marker = record.marker->get();
  cl_event event = nullptr;
  check(clEnqueueBarrierWithWaitList(queue_.get(), 1, &marker,
                                     context_->info().self_reporting ? nullptr : &event),
        "clEnqueueBarrierWithWaitList");
  pending_.push_back({++submitted_, {"a wait for an event"}, share_event(event), record});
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
  if (const std::optional<Error> failure = take_failure()) throw Error(*failure);
}

void Stream::poll() {
  std::unique_lock lock(mutex_);
  if (pending_.empty()) return;
  if (!pending_.back().event) enqueue_marker();
  const std::uint64_t position = polled_at_ = submitted_;
  staged_bytes_ = 0;
  lock.unlock();
  submit_marker();
  collect(position, false);
}

void Stream::count_staged(size_t bytes) {
  std::unique_lock lock(mutex_);
  staged_bytes_ = (pending_.size() > 1 ? staged_bytes_ : 0) + bytes;
  const bool due = staged_bytes_ >= kStagedBytesBetweenPolls && staged_bytes_ > bytes;
  lock.unlock();
  if (due && !settings().plain) poll();
}

bool Stream::idle() {
  const std::lock_guard lock(mutex_);
  return pending_.empty();
}

void Stream::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  // From here on the marker stands for the caller's own commands too.
  if (exposed_ || (!pending_.empty() && !pending_.back().event)) enqueue_marker();
  exposed_ = false;
}

bool Stream::finished() {
  const std::lock_guard lock(mutex_);
  return closed_ && !exposed_ && pending_.empty() && (!failure_ || failure_->last);
}

void Stream::collect(std::uint64_t position, bool reached) {
  std::vector<Pending> ended;  // Releasing memory may wait for the driver, so it happens after the lock.
  {
    const std::lock_guard lock(mutex_);
    const bool trusted = reached && context_->info().self_reporting;
    size_t size = 0;
    for (size_t i = 0; i < pending_.size() && pending_[i].position <= position; ++i) {
      const Pending& entry = pending_[i];
      if (!trusted && !entry.event) continue;  // A later marker speaks for it.
      const cl_int status = trusted ? CL_COMPLETE : event_status(*entry.event);
      if (status > CL_COMPLETE && !reached) break;
      if (status < CL_COMPLETE) {
        store_failure(Error(status, text(entry.command.name, " on ", name_, " failed on the device with ",
                                         error_name(status), " (", status, ")")),
                      entry.position);
      }
      size = i + 1;
    }
    const auto end = pending_.begin() + static_cast<std::ptrdiff_t>(size);
    ended.assign(std::make_move_iterator(pending_.begin()), std::make_move_iterator(end));
    pending_.erase(pending_.begin(), end);
  }
  for (const Pending& entry : ended) {
    const Record& awaited = entry.awaited;
    if (!awaited.stream) continue;
    awaited.stream->collect(awaited.position, true);
    if (const std::optional<Error> failure = awaited.stream->failure_before(awaited.position)) {
      const std::lock_guard lock(mutex_);
      store_failure(*failure, entry.position);
    }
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
}

}  // namespace accord::impl
