// Virtual time: a discrete-event simulation of the engines of every device.
#pragma once

#include <deque>
#include <queue>
#include <tuple>

#include "config/record.hpp"
#include "core/command.hpp"

namespace accord::mock {

class Timeline {
 public:
  class Client {
   public:
    virtual void started(Command& command) = 0;
    virtual void ended(Command& command) = 0;

   protected:
    ~Client() = default;
  };

  Timeline(const Settings& settings, Ledger& ledger, Client& client);

  Nanoseconds now() const { return ledger_.clock; }
  Engine engine_for(CommandKind kind) const;

  // The command asks for its engine at its `earliest` time, and takes its `work`.
  void add(Command& command);
  // Moves to the next event and handles it, if there is one no later than the limit.
  bool step(Nanoseconds limit = kForever);
  void advance_to(Nanoseconds time);
  bool idle() const { return in_flight_ == 0; }

 private:
  struct Lane {
    std::deque<Command*> line;  // the first is running
    double remaining = 0;
  };
  using Lanes = std::array<Lane, 3>;
  struct Timer {
    Nanoseconds time;
    std::uint64_t order;
    Command* command;
    bool operator<(const Timer& other) const {
      return std::tie(other.time, other.order) < std::tie(time, order);
    }
  };

  double slowdown(const Lanes& lanes, std::size_t engine) const;
  void pass_time(Nanoseconds time);
  void wake(Command& command);
  void start_first(Lane& lane);
  void end(Command& command);

  const Settings& settings_;
  Ledger& ledger_;
  Client& client_;
  std::vector<Lanes> devices_;
  std::priority_queue<Timer> timers_;
  std::uint64_t timers_set_ = 0;
  std::size_t in_flight_ = 0;
};

}  // namespace accord::mock
