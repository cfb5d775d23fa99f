// The graph of commands: accepts them, runs them as the schedule says, and tells what blocks a wait. It
// knows nothing of any API or of threads; the caller holds one lock around it.
#pragma once

#include <deque>
#include <map>

#include "core/faults.hpp"
#include "core/observer.hpp"
#include "core/timeline.hpp"

namespace accord::mock {

// Notifications for the program, which must be delivered outside the lock.
using CallbackQueue = std::deque<std::function<void()>>;

class Simulator final : Timeline::Client {
 public:
  Simulator(const Settings& settings, Ledger& ledger, Faults& faults, CallbackQueue& due_callbacks,
            const std::vector<Observer*>& observers);

  Nanoseconds now() const { return timeline_.now(); }
  // Time that the host spends.
  void spend(Nanoseconds time) { timeline_.advance_to(now() + time); }

  std::shared_ptr<Queue> make_queue(int device, bool in_order);
  void accept(const CommandPtr& command);
  void flush(Queue& queue);
  // Waiting for these is waiting for the whole queue.
  static std::vector<CommandPtr> frontier(const Queue& queue);

  CommandPtr make_gate(int usual_failure);
  // Ends a gate, or a command that is stalled for ever, with 0 or a failure.
  void open(Command& command, int failure);
  void listen(Command& command, Stage stage, std::function<void()> notify);

  // Lets time pass until the command has finished. False if only the host can bring that about.
  bool complete(Command& command);
  // A query: lets a little time pass, and twice as much the next time.
  void poll(Command& command);
  // Finishes all that can finish, or only what has a listener.
  void drain();
  void serve_listeners();
  bool idle() const { return timeline_.idle(); }

  // From an unfinished command, through what it waits for, to the one that waits for the host.
  static std::vector<Command*> blockers(Command& command);
  // The last of those alone, in constant time when it is asked again and again.
  static Command& root_blocker(Command& command);
  // A command that waits for a flush, and on which a listener depends; or null.
  Command* unflushed_before_listener();
  // Grows whenever something happens that may unblock a wait.
  std::uint64_t progress() const { return progress_; }
  // The id of the latest command.
  std::uint64_t accepted() const { return accepted_; }
  bool lost(int device) const { return lost_.at(device); }

 private:
  void started(Command& command) override;
  void ended(Command& command) override;

  void order_in_queue(const CommandPtr& command);
  void inject_faults(Command& command);
  void lose_device(int device);
  void submit(Command& command);
  void place_on_timeline(Command& command);
  void become_runnable(Command& command);
  void apply_due();
  void apply_with_dependencies(Command& command);
  void apply(Command& command);
  void finish(Command& command);
  void reach(Command& command, Stage stage);

  const Settings& settings_;
  Ledger& ledger_;
  Faults& faults_;
  CallbackQueue& due_callbacks_;
  const std::vector<Observer*>& observers_;
  Timeline timeline_;

  // These two own every unfinished command.
  std::list<CommandPtr> awaiting_time_;
  std::list<CommandPtr> awaiting_effect_;          // their time is over, and their effect is not applied
  std::map<std::uint64_t, Command*> listened_to_;  // those of the latter that have listeners, by end_rank
  std::multimap<std::uint64_t, CommandPtr> due_;   // by the number of accepted commands
  std::vector<CommandPtr> due_now_;
  std::vector<Command*> runnable_stack_;
  std::vector<std::pair<Command*, bool>> apply_stack_;
  std::array<bool, kMaxDevices> lost_{};
  std::size_t runnable_ = 0;
  std::uint64_t accepted_ = 0, queues_ = 0, gates_ = 0, ended_ = 0, progress_ = 0;
};

}  // namespace accord::mock
