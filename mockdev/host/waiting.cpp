#include "host/waiting.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "host/annotations.hpp"
#include "host/machine.hpp"

namespace accord::mock {
namespace {

constexpr std::size_t kMaxLinks = 32;

// Real time since the simulation last moved. Only it can tell a slow thread from one that never comes.
class Patience {
 public:
  void restart_if_changed(std::uint64_t activity) {
    if (std::exchange(activity_, activity) == activity) return;
    since_ = std::chrono::steady_clock::now();
    rounds_ = 0;
  }

  bool spent(int least_rounds) {
    const std::chrono::nanoseconds limit(machine().settings.patience);
    return ++rounds_ >= least_rounds && std::chrono::steady_clock::now() - since_ >= limit;
  }

 private:
  std::uint64_t activity_ = UINT64_MAX;
  std::int64_t rounds_ = 0;
  std::chrono::steady_clock::time_point since_;
};

std::vector<std::string> links_of(const std::vector<Command*>& chain) {
  std::vector<std::string> links;
  for (size_t i = 0; i < chain.size(); ++i) {
    // Within one queue, the ends of a run say all that matters.
    const bool inner = i > 0 && i + 1 < chain.size() && chain[i - 1]->queue == chain[i]->queue &&
                       chain[i + 1]->queue == chain[i]->queue;
    if (inner) continue;
    links.push_back(fmt::format("{} waits for {}", i == 0 ? current_call() : "which", chain[i]->name()));
  }
  if (links.size() > kMaxLinks) {
    const std::size_t omitted = links.size() - kMaxLinks + 1;
    links.erase(links.begin() + kMaxLinks / 2, links.end() - kMaxLinks / 2);
    links[kMaxLinks / 2] = fmt::format("and so on, through {} more", omitted);
  }
  return links;
}

void break_deadlock(Command& awaited) {
  Machine& m = machine();
  const std::vector<Command*> chain = Simulator::blockers(awaited);
  Command& root = *chain.back();
  Finding finding{.id = "WAIT-NEVER-ENDS",
                  .message = fmt::format("{} can never finish", awaited.name()),
                  .details = links_of(chain),
                  .steps = {host_step("wait")}};
  // A callback may be meant to set the user event.
  Command* unflushed = root.stage == Stage::queued ? &root
                       : root.queue                ? nullptr
                                                   : m.simulator.unflushed_before_listener();
  if (unflushed != nullptr) {
    finding.id = "WAIT-UNFLUSHED";
    finding.details.push_back(fmt::format("which {} a flush of {}",
                                          unflushed == &root ? "waits for" : "no callback can set before",
                                          unflushed->queue->label()));
    finding.cure =
        unflushed == &root
            ? "Flush a queue before polling one of its events, or making another queue wait for one."
            : "Flush a queue, as with clFlush, before waiting for what one of its callbacks does.";
    m.journal.report(finding);
    m.simulator.flush(*unflushed->queue);
    return;
  }
  finding.details.push_back(root.queue
                                ? std::string("which a fault has stalled for ever")
                                : fmt::format("which the host cannot set while it is in {}", current_call()));
  finding.cure = root.queue ? "Poll with a time limit if the program has to survive a hung device."
                            : "Set the user event before this wait, or from another thread.";
  m.journal.report(finding);
  m.simulator.open(root, root.usual_failure);
}

void block_until_finished(Command& command) {
  Machine& m = machine();
  Patience patience;
  while (!m.simulator.complete(command)) {
    // A callback may set the user event or flush the queue that is in the way.
    m.simulator.serve_listeners();
    if (!m.due_callbacks.empty()) {
      m.run_callbacks();
      continue;
    }
    patience.restart_if_changed(m.simulator.progress());
    if ((m.has_other_threads() || m.callbacks_running > 0) && !patience.spent(0)) {
      m.sleep_until_progress();
    } else {
      break_deadlock(command);
    }
  }
}

// Programs free what their callbacks use as soon as a wait returns.
void await_callbacks() {
  Machine& m = machine();
  if (inside_callback()) return;
  m.run_callbacks();
  Patience patience;
  while (m.callbacks_running > 0) {
    patience.restart_if_changed(0);
    if (patience.spent(0)) return;
    m.sleep_until_progress();
  }
}

}  // namespace

bool wait_for(std::span<const CommandPtr> commands) {
  Machine& m = machine();
  const Nanoseconds since = m.simulator.now();
  for (const CommandPtr& command : commands) {
    if (command->queue && command->queue->flushed < command->number) m.simulator.flush(*command->queue);
  }
  bool good = true;
  const Command* last = nullptr;
  for (const CommandPtr& command : commands) {
    if (!command->finished()) block_until_finished(*command);
    if (last == nullptr || command->ended_at > last->ended_at) last = command.get();
    for (Observer* observer : m.observers) observer->seen(*command, current_waiter());
    good = good && command->failure == 0;
  }
  for (const CommandPtr& command : commands) {
    if (command->injected) command->queue->failure = 0;
  }
  if (last != nullptr && last->ended_at > since) {
    m.simulator.spend(m.settings.timing.wake);
    for (Observer* observer : m.observers) observer->waited(*last, current_call(), since);
  }
  await_callbacks();
  return good;
}

bool wait_for_queue(Queue& queue) {
  Machine& m = machine();
  m.simulator.flush(queue);
  const std::vector<CommandPtr> commands = Simulator::frontier(queue);

  const std::uint64_t failures = queue.failures;
  const int unreported = queue.failure;
  wait_for(commands);
  for (Observer* observer : m.observers) observer->drained(queue, current_waiter());
  queue.failure = 0;
  return unreported == 0 && queue.failures == failures;
}

void query(const CommandPtr& command) {
  Machine& m = machine();
  m.simulator.poll(*command);
  if (command->finished()) {
    for (Observer* observer : m.observers) observer->seen(*command, current_waiter());
    return;
  }
  if (command->timed || !m.simulator.idle()) return;
  m.simulator.serve_listeners();
  // Polling for a user event is fine: it may wait for the outside world.
  if (!Simulator::root_blocker(*command).queue) return;
  static Patience patience;
  patience.restart_if_changed(m.simulator.progress());
  if (patience.spent(100)) break_deadlock(*command);
}

}  // namespace accord::mock
