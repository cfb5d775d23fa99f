// Follows the simulation for the hazard checkers: gives each command its place in the happens-before
// order, and calls each check at its moment.
#pragma once

#include "checkers/host_guard.hpp"
#include "checkers/shadow.hpp"
#include "core/observer.hpp"

namespace accord::mock {

class Hazards final : public Observer {
 public:
  Hazards(const Settings& settings, Journal& journal, const char* (*current_call)(),
          HostGuard::Locker locked);

  void allocated(Storage& storage) override;
  void freed(const Storage& storage) override;
  void accepted(Command& command) override;
  void applying(Command& command) override;
  void applied(Command& command) override;
  void finished(Command& command) override;
  void seen(Command& command) override;
  void drained(Queue& queue) override;

 private:
  // A command waits for one of another queue that had not been flushed.
  struct UnflushedWait {
    OperationPtr waiter, awaited;
    std::shared_ptr<Queue> queue;
    std::uint64_t number;
  };

  bool try_to_place(Command& command);
  void watch_host_side(Command& command, const OperationPtr& operation);
  void remember_unflushed(const Command& awaited, const OperationPtr& waiter);
  void host_advanced();

  Journal& journal_;
  const char* (*current_call_)();
  Order order_;
  Shadow shadow_{order_};
  std::optional<HostGuard> guard_;
  // Behind a user event. What the host sees before it sets that event also comes before them.
  std::vector<Command*> gated_;
  std::vector<UnflushedWait> unflushed_;
  // A command that races to write host memory may change the source of any upload before it.
  std::uint64_t last_host_race_ = 0;
  bool following_ = false;
  std::vector<const Point*> named_;
  std::vector<PastAccess> conflicts_;
};

}  // namespace accord::mock
