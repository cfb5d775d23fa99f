// An in-order queue that remembers its unfinished commands: what they hold, and whether one failed.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "runtime/context.hpp"

namespace accord::impl {

class Stream;

/// A point in a stream: all that was submitted to it before.
struct Record {
  std::shared_ptr<Stream> stream;
  std::uint64_t position = 0;
  SharedEvent marker;

  /// Both throw if the work before the point failed.
  bool reached() const;
  void wait() const;
};

struct Submission {
  const char* name;                                    ///< A literal, for error messages.
  std::array<std::shared_ptr<const void>, 4> holds{};  ///< What must outlive the command.
};

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  Stream(std::shared_ptr<Context> context, std::uint64_t number, const char* name);

  Context& context() const { return *context_; }
  std::uint64_t number() const { return number_; }
  const std::string& name() const { return name_; }
  /// For the caller's own commands. The stream then never counts as idle without a wait.
  cl_command_queue expose();

  /// enqueue(queue, event) makes one driver call and returns its code.
  template <class Enqueue>
  void submit(Submission command, const Enqueue& enqueue) {
    std::unique_lock lock(mutex_);
    cl_event event = nullptr;
    check(enqueue(queue_.get(), context_->info().self_reporting ? nullptr : &event), command.name);
    append(std::move(command), event, lock);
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
    }
  }

  Record record();
  /// Later commands wait for the record. The host does not, unless the record is on another device.
  void wait_for(const Record& record);

  /// Waits for all commands so far. A failure among them stays stored.
  void drain();
  /// The stored failure, once.
  std::optional<Error> take_failure();
  void synchronize();

  /// Lets go of the commands that have ended, without waiting.
  void poll();
  /// Notes a staged upload, and polls when many bytes have been staged since the last poll.
  void count_staged(size_t bytes);
  /// Whether nothing is known to be queued.
  bool idle();
  /// The caller is done with the stream. Its commands still run.
  void close();
  /// Whether it is closed, idle, and has no failure left to report.
  bool finished();

 private:
  friend struct Record;

  struct Pending {
    std::uint64_t position;
    Submission command;
    SharedEvent event;  ///< Null for most commands of a self-reporting driver.
    Record awaited;     ///< Set for a wait, whose producer's failure is this stream's too.
  };

  /// Records from first to last stand for failed work. last is open until the failure is taken.
  struct Failure {
    Error error;
    std::uint64_t first;
    std::optional<std::uint64_t> last;
  };

  void append(Submission command, cl_event event, std::unique_lock<std::mutex>& lock);
  SharedEvent enqueue_marker();
  void submit_marker();
  void flush();
  bool poll_is_due() const;
  /// Lets go of the ended commands up to a position. reached says that a wait has covered them.
  void collect(std::uint64_t position, bool reached);
  void store_failure(const Error& error, std::uint64_t position);
  std::optional<Error> failure_before(std::uint64_t position);
  void conclude(std::uint64_t position, cl_int marker_status);

  std::shared_ptr<Context> context_;
  std::uint64_t number_;
  std::string name_;
  cl::CommandQueue queue_;
  std::mutex mutex_;  ///< Guards the rest, and is never held during a wait.
  std::deque<Pending> pending_;
  std::uint64_t submitted_ = 0;
  std::uint64_t polled_at_ = 0;
  size_t staged_bytes_ = 0;
  std::optional<Failure> failure_;
  bool exposed_ = false;
  bool closed_ = false;
};

/// What an event handle stands for: its latest record, if any.
class Event {
 public:
  void set(Record record) {
    const std::lock_guard lock(mutex_);
    std::swap(record_, record);  // The old record goes once the lock is free.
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
