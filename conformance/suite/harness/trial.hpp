// One run of an ordering scenario: hold a stream, queue the earlier access, order, make the later access.
#pragma once

#include <atomic>
#include <functional>

#include "harness/filler.hpp"
#include "harness/stopwatch.hpp"

namespace accord::check {

class Trial {
 public:
  // What the trial learns about the held stream when the scenario gets to its ordering call.
  enum class Look {
    call_time,           // how long that call takes when there is nothing to wait for
    no_filler,           // nothing, and nothing is held
    nothing,             // so that no call of the harness comes between those of the scenario
    overtaking,          // whether a command that nothing orders passes the filler
    awaited_overtaking,  // the same after a head start, and the host waits for that command
    arrival              // whether the filler has finished
  };

  struct Outcome {
    std::optional<std::string> stale;  // how the data differed, if it did
    bool overtaken = false;
    bool finished_at_hold = false;
    bool finished_at_order = false;
    double seconds_of_call = 0;
    // Both from the first hold on.
    double seconds_to_order = 0;
    double seconds = 0;
  };

  using Scenario = std::function<void(Trial&)>;

  struct Plan {
    // A control leaves the ordering call out, and lets this much time pass in its place.
    bool control;
    double seconds_of_call;
    Look look;
    // A CPU device may put a waiting host to work on whatever is queued. Its own threads get this long to
    // take the filler, or the host would finish that first.
    double seconds_of_head_start;
  };

  // A scenario leaves its streams idle, except for those that it holds. `patterns` counts those that
  // fresh() has given out.
  static Outcome run(const Scenario& scenario, const Plan& plan, Filler& filler,
                     std::atomic<std::uint64_t>& patterns);

  bool control() const { return plan_.control; }
  // Data that differs in every byte from that of the previous call.
  Bytes fresh(std::size_t size = kSmall) { return pattern(++patterns_, size); }

  void hold(const Stream& stream);
  // Makes the ordering call, except in a control. Any thread may call it. Keep other calls outside, so that
  // the control differs from a defect as little as it can.
  void order(const std::function<void()>& call);
  // For a call that does the work itself, and so stays pending by its own size: a control makes the other.
  void order_or(const std::function<void()>& call, const std::function<void()>& in_control);
  // For order within a stream, which takes no call: gives the held stream, or in a control the other.
  const Stream& behind(const Stream& held, const Stream& other);
  // Call it before destroying a held stream.
  void forget(const Stream& stream) { filler_.forget(stream); }
  // Waits for the held streams, before the scenario's own objects go.
  void settle() { filler_.settle(); }
  void expect(const Bytes& actual, const Bytes& expected, const std::string& what = "");

 private:
  Trial(const Plan& plan, Filler& filler, std::atomic<std::uint64_t>& patterns)
      : plan_(plan), filler_(filler), patterns_(patterns) {}
  // Returns whether it was the first ordering call behind a hold. By a later one the filler may have run out.
  bool look();

  Plan plan_;
  Filler& filler_;
  std::atomic<std::uint64_t>& patterns_;
  std::mutex mutex_;
  std::optional<Stopwatch> since_hold_;
  bool looked_ = false;
  Outcome outcome_;
};

}  // namespace accord::check
