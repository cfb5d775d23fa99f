#include "core/simulator.hpp"

#include <algorithm>
#include <utility>

#include "core/random.hpp"
#include "core/schedule.hpp"

namespace accord::mock {
namespace {

void flip_a_bit(const Command& command, std::uint64_t seed) {
  for (const Access& access : command.accesses) {
    if (!access.write || access.size == 0) continue;
    // Of a range with gaps, only the first byte is sure to belong to the transfer.
    const std::uint64_t bit =
        draw(seed, Purpose::bit, command.queue->id, command.number) % (access.exact ? access.size * 8 : 8);
    access.data[bit / 8] ^= std::byte{1} << (bit % 8);
    return;
  }
}

// An aborted user event fails only those that name it. A fault also fails what follows in the queue.
void inherit_failure(Command& command) {
  for (const Command::Dependency& dependency : command.dependencies) {
    const Command& before = *dependency.command;
    if (command.failure != 0 || before.failure == 0 || !(dependency.named || before.injected)) continue;
    command.failure = before.failure;
    command.injected = before.injected;
    command.upstream = dependency.named;
  }
}

// Null if only the host can let the command go on.
Command* next_blocker(const Command& command) {
  if (command.stage == Stage::queued) return nullptr;
  const auto next = std::ranges::find_if(command.dependencies,
                                         [](const Command::Dependency& d) { return !d.command->timed; });
  return next != command.dependencies.end() ? next->command.get() : nullptr;
}

}  // namespace

Simulator::Simulator(const Settings& settings, Ledger& ledger, Faults& faults, CallbackQueue& due_callbacks,
                     const std::vector<Observer*>& observers)
    : settings_(settings),
      ledger_(ledger),
      faults_(faults),
      due_callbacks_(due_callbacks),
      observers_(observers),
      timeline_(settings, ledger, *this) {}

void Simulator::become_runnable(Command& first) {
  runnable_stack_.push_back(&first);
  while (!runnable_stack_.empty()) {
    Command& command = *runnable_stack_.back();
    runnable_stack_.pop_back();
    command.runnable = true;
    ++runnable_;
    const std::uint64_t delay = command.queue ? effect_delay(settings_, command) : 0;
    if (delay == 0) {
      due_now_.push_back(*command.place);
    } else if (delay != kWhenNeeded) {
      due_.emplace(accepted_ + delay, *command.place);
    }
    for (Command* next : command.dependents) {
      if (--next->unrunnable_dependencies == 0 && next->stage != Stage::queued && next->stall == 0) {
        runnable_stack_.push_back(next);
      }
    }
  }
}

void Simulator::started(Command& command) { reach(command, Stage::running); }

void Simulator::ended(Command& command) {
  // A stall also holds back the effect, so that a test can use it to keep a queue waiting.
  if (!command.runnable) become_runnable(command);
  command.timed = true;
  command.end_rank = ++ended_;
  if (!command.listeners.empty()) listened_to_.emplace(command.end_rank, &command);
  awaiting_effect_.splice(awaiting_effect_.end(), awaiting_time_, command.place);
  for (Command* next : command.dependents) {
    if (command.engine != Engine::none && (next->engine != command.engine || next->queue != command.queue)) {
      if (next->engine != Engine::none) next->earliest = now() + settings_.timing.handover;
    }
    if (--next->untimed_dependencies == 0 && next->stage != Stage::queued) place_on_timeline(*next);
  }
  command.dependents = std::vector<Command*>();
  if (command.applied) finish(command);
}

void Simulator::apply_due() {
  for (; !due_.empty() && due_.begin()->first <= accepted_; due_.erase(due_.begin())) {
    due_now_.push_back(std::move(due_.begin()->second));
  }
  for (const CommandPtr& command : due_now_) apply_with_dependencies(*command);
  due_now_.clear();
}

// Depth first without recursion, because a chain can be as long as a queue. A command on the stack stays
// alive through the one that pushed it, whose dependencies are dropped only after its own turn.
void Simulator::apply_with_dependencies(Command& goal) {
  apply_stack_.emplace_back(&goal, false);
  while (!apply_stack_.empty()) {
    Command& command = *apply_stack_.back().first;
    if (command.applied || apply_stack_.back().second) {
      apply_stack_.pop_back();
      if (!command.applied) apply(command);
      continue;
    }
    apply_stack_.back().second = true;
    const auto pushed = static_cast<std::ptrdiff_t>(apply_stack_.size());
    for (const Command::Dependency& dependency : command.dependencies) {
      if (!dependency.command->applied) apply_stack_.emplace_back(dependency.command.get(), false);
    }
    std::sort(apply_stack_.begin() + pushed, apply_stack_.end(), [this](const auto& a, const auto& b) {
      return effect_rank(settings_, *a.first) > effect_rank(settings_, *b.first);
    });
  }
}

void Simulator::apply(Command& command) {
  inherit_failure(command);
  for (Observer* observer : observers_) observer->applying(command);
  if (command.failure == 0 && command.effect) {
    command.failure = command.effect();
    command.injected = command.failure != 0;
    if (command.flips_bit) flip_a_bit(command, settings_.seed);
  }
  command.applied = true;
  for (Observer* observer : observers_) observer->applied(command);
  if (command.timed) finish(command);
}

void Simulator::finish(Command& command) {
  const CommandPtr keep = std::move(*command.place);
  awaiting_effect_.erase(command.place);
  listened_to_.erase(command.end_rank);
  --runnable_;
  ++progress_;
  if (Queue* queue = command.queue.get()) {
    if (queue->fence == keep) queue->fence.reset();
    if (--queue->unfinished == 0) queue->unfenced.clear();
    if (command.injected) {
      queue->failure = command.failure;
      ++queue->failures;
    }
    --ledger_.devices[queue->device][ACCORD_MOCK_PENDING_COMMANDS];
  }
  for (Observer* observer : observers_) observer->finished(command);
  reach(command, Stage::finished);
  // An event may keep the command for long, so the capacity goes too.
  command.effect = nullptr;
  command.accesses = std::vector<Access>();
  command.dependencies = std::vector<Command::Dependency>();
  command.last_blocker.reset();
}

void Simulator::reach(Command& command, Stage stage) {
  command.stage = stage;
  if (command.listeners.empty()) return;
  for (Command::Listener& listener : std::exchange(command.listeners, {})) {
    listen(command, listener.stage, std::move(listener.notify));
  }
}

void Simulator::listen(Command& command, Stage stage, std::function<void()> notify) {
  if (command.stage < stage) {
    command.listeners.push_back({stage, std::move(notify)});
    if (command.timed) listened_to_.emplace(command.end_rank, &command);
    return;
  }
  due_callbacks_.push_back(std::move(notify));
  if (stage != Stage::finished) return;
  for (Observer* observer : observers_) observer->seen(command, Waiter::caller);
}

void Simulator::open(Command& command, int failure) {
  ++progress_;
  command.failure = failure;
  command.injected = command.queue != nullptr;
  command.started_at = command.ended_at = now();
  ended(command);
  apply_due();
}

bool Simulator::complete(Command& command) {
  while (!command.timed && timeline_.step()) continue;
  apply_due();
  if (command.timed) apply_with_dependencies(command);
  if (command.queue) command.queue->polls = 0;
  return command.finished();
}

void Simulator::poll(Command& command) {
  if (command.finished() || !command.queue) return;
  // The count belongs to the queue, so that polling with a fresh marker each time also gets somewhere.
  int& polls = command.queue->polls;
  polls = std::min(polls + 1, 40);
  if (polls == 1 && first_query_is_early(settings_, command)) return;
  const Nanoseconds limit = now() + (Nanoseconds{500} << polls);
  while (!command.timed && timeline_.step(limit)) continue;
  if (command.timed) {
    complete(command);
  } else if (!timeline_.idle()) {
    timeline_.advance_to(limit);
  } else {
    polls = 1;
  }
}

void Simulator::drain() {
  while (timeline_.step()) continue;
  apply_due();
  while (!awaiting_effect_.empty()) apply_with_dependencies(*awaiting_effect_.front());
}

void Simulator::serve_listeners() {
  while (!listened_to_.empty()) apply_with_dependencies(*listened_to_.begin()->second);
}

std::vector<Command*> Simulator::blockers(Command& command) {
  std::vector<Command*> chain;
  for (Command* link = &command; link != nullptr; link = next_blocker(*link)) chain.push_back(link);
  return chain;
}

Command& Simulator::root_blocker(Command& command) {
  std::vector<Command*> chain = {&command};
  for (;;) {
    const CommandPtr last = chain.back()->last_blocker.lock();
    Command* next = last && !last->timed ? last.get() : next_blocker(*chain.back());
    if (next == nullptr) break;
    chain.push_back(next);
  }
  Command& root = *chain.back();
  chain.pop_back();
  for (Command* link : chain) link->last_blocker = *root.place;
  return root;
}

Command* Simulator::unflushed_before_listener() {
  for (const CommandPtr& command : awaiting_time_) {
    if (command->listeners.empty()) continue;
    if (Command& root = root_blocker(*command); root.stage == Stage::queued) return &root;
  }
  return nullptr;
}

}  // namespace accord::mock
