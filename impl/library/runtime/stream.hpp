// An in-order queue that remembers its unfinished commands: what they hold, and whether one failed.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/context.hpp"
#include "runtime/deferred_failure.hpp"
#include "runtime/submission.hpp"

namespace accord::impl {

class Stream;
struct Scratch;

/// A point in a stream: all that was submitted to it before.
struct Record {
  std::shared_ptr<Stream> stream;
  std::uint64_t position = 0;
  SharedEvent marker;

  /// Both throw if the work before the point failed.
  bool reached() const;
  void wait() const;
};

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  Stream(std::shared_ptr<Context> context, DeferredFailure& deferred, std::uint64_t number, const char* name,
         int priority);

  Context& context() const { return *context_; }
  std::uint64_t number() const { return number_; }
  const std::string& name() const { return name_; }
  /// For the caller's own commands. The stream then never counts as idle without a wait.
  cl_command_queue expose();

  void mark_queue_as_own() const { mark_as_own(queue_.get()); }

  /// enqueue(queue, event) makes one driver call and returns its code. If submit throws, nothing is queued.
  template <class Enqueue>
  void submit(Submission&& submission, const Enqueue& enqueue) {
    std::unique_lock lock(mutex_);
    add(std::move(submission), nullptr, !habits_.waits_report_failures, Owner::library, enqueue);
    follow_up(lock, !habits_.submits_unasked);
  }

  /// Runs a step of a call that has already taken effect, and keeps an error for the next wait. If a launch
  /// reported failure once its kernel was queued, DBCSR would add the products a second time on the CPU.
  template <class Step>
  void report_later(const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      const std::lock_guard lock(mutex_);
      store_failure(error, submitted_);
    } catch (const std::bad_alloc&) {
      const std::lock_guard lock(mutex_);
      store_failure(Error(CL_OUT_OF_HOST_MEMORY, "the host is out of memory"), submitted_);
    }
  }

  /// Owner::caller is for the record of an event, whose Event later hands it over to the library.
  Record record(Owner owner = Owner::library);
  /// Later commands wait for the record. The host does not, unless the record is on another device.
  void wait_for(const Record& record);

  /// Waits for all commands so far. A failure among them stays stored.
  void drain();
  /// The stored failure, once.
  std::optional<Error> take_failure();
  void synchronize();

  /// Forgets the commands that have ended, without waiting.
  void poll();
  /// Counts a staged upload, and polls when many bytes have been staged since the last poll.
  void count_staged(size_t bytes);
  /// Device memory that the library's kernels on this stream use again and again. A call takes it, and puts
  /// it back.
  std::shared_ptr<Scratch> exchange_scratch(std::shared_ptr<Scratch> scratch);
  /// Whether nothing is known to be queued.
  bool idle();
  /// The caller is done with the stream. Its commands still run.
  void close();
  /// Whether it is closed, idle, and has no failure left to report.
  bool finished();

 private:
  friend struct Record;

  struct Pending {
    Pending(Submission&& work, bool with_event, const Record* record)
        : submission(std::move(work)),
          event(with_event ? std::make_shared<cl::Event>() : nullptr),
          awaited(record != nullptr ? *record : Record()) {}

    std::uint64_t position = 0;
    Submission submission;
    std::shared_ptr<cl::Event> event;  ///< Null for most commands where waits report failures.
    Record awaited;                    ///< Set for a wait, whose producer's failure is this stream's too.
  };

  /// Entries that have left a stream's list, and how far collect() has come through them.
  struct Ended {
    Stream* stream;
    std::vector<Pending> entries;
    bool succeeded;
    size_t next = 0;

    /// Moves on to the next wait for an event. False if there is none.
    bool find_wait() {
      while (next < entries.size() && !entries[next].awaited.stream) ++next;
      return next < entries.size();
    }
  };

  /// Records from first to last stand for failed work. last is open until the failure is taken.
  struct Failure {
    Error error;
    std::uint64_t first;
    std::optional<std::uint64_t> last;
  };

  /// Enqueues a command and lists it. All that can throw comes before the driver has the command.
  template <class Enqueue>
  void add(Submission&& submission, const Record* awaited, bool with_event, Owner event_owner,
           const Enqueue& enqueue) {
    const char* const name = submission.name;
    // One entry serves a run of commands that have no event and hold the same.
    const bool joins = !with_event && awaited == nullptr && !pending_.empty() && !pending_.back().event &&
                       !pending_.back().awaited.stream &&
                       pending_.back().submission.holds == submission.holds;
    Pending& entry =
        joins ? pending_.back() : pending_.emplace_back(std::move(submission), with_event, awaited);
    cl_event* const event = with_event ? &(*entry.event)() : nullptr;
    try {
      check(enqueue(queue_.get(), event), name);
    } catch (...) {
      if (!joins) pending_.pop_back();
      throw;
    }
    entry.position = ++submitted_;
    if (with_event && event_owner == Owner::library) mark_as_own(*event);
  }

  /// Unlocks, flushes if asked to, and polls if that is due.
  void follow_up(std::unique_lock<std::mutex>& lock, bool flush);
  SharedEvent enqueue_marker(Owner owner = Owner::library);
  void flush_up_to(std::uint64_t position);
  /// Forgets the ended commands up to a position, and those that they waited for on other streams. `reached`
  /// says that a wait has covered them.
  void collect(std::uint64_t position, bool reached);
  Ended take_ended(std::uint64_t position, bool reached);
  void inherit_failure(const Pending& wait);
  void store_failure(const Error& error, std::uint64_t position);
  std::optional<Error> failure_before(std::uint64_t position);
  void conclude(std::uint64_t position, cl_int marker_status);

  std::shared_ptr<Context> context_;
  const Habits habits_;
  const size_t commands_between_polls_;
  DeferredFailure& deferred_;
  std::uint64_t number_;
  std::string name_;
  cl::CommandQueue queue_;
  std::atomic<std::uint64_t> flushed_ = 0;
  std::mutex mutex_;  ///< Guards the rest, and is never held during a wait.
  std::deque<Pending> pending_;
  std::uint64_t submitted_ = 0;
  std::uint64_t polled_at_ = 0;
  size_t staged_bytes_ = 0;
  std::optional<Failure> failure_;
  std::shared_ptr<Scratch> scratch_;
  bool exposed_ = false;
  bool closed_ = false;
};

/// What an event handle stands for: its latest record, if any.
class Event {
 public:
  ~Event() { set({}); }

  void set(Record record) {
    const std::lock_guard lock(mutex_);
    std::swap(record_, record);                            // The old record goes once the lock is free.
    if (record.marker) mark_as_own(record.marker->get());  // Streams may keep it longer.
  }
  Record get() {
    const std::lock_guard lock(mutex_);
    return record_;
  }

 private:
  std::mutex mutex_;
  Record record_;
};

}  // namespace accord::impl
