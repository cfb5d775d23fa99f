// The simulator's way in: a command gets its place in its queue, its cost and its faults.
#include <algorithm>
#include <utility>

#include "core/random.hpp"
#include "core/simulator.hpp"

namespace accord::mock {
namespace {

// Keeps sums of absurd durations inside 64 bits for any run that ends.
constexpr double kLongestWork = 1e15;

Nanoseconds work_of(const Command& command, std::uint64_t seed) {
  const Cost& cost = *command.cost;
  double work = static_cast<double>(cost.latency) + static_cast<double>(command.amount) * 1e9 / cost.rate;
  if (cost.jitter > 0) {
    work *=
        1 + cost.jitter * (2 * fraction(draw(seed, Purpose::jitter, command.queue->id, command.number)) - 1);
  }
  return static_cast<Nanoseconds>(std::min(work, kLongestWork));
}

}  // namespace

std::shared_ptr<Queue> Simulator::make_queue(int device, bool in_order) {
  auto queue = std::make_shared<Queue>();
  queue->id = ++queues_;
  queue->device = device;
  queue->in_order = in_order;
  return queue;
}

CommandPtr Simulator::make_gate(int usual_failure) {
  auto gate = std::make_shared<Command>();
  gate->kind = CommandKind::gate;
  gate->usual_failure = usual_failure;
  gate->number = ++gates_;
  gate->stage = Stage::submitted;
  gate->place = awaiting_time_.insert(awaiting_time_.end(), gate);
  for (Observer* observer : observers_) observer->accepted(*gate);
  return gate;
}

void Simulator::accept(const CommandPtr& pointer) {
  Command& command = *pointer;
  Queue& queue = *command.queue;
  const auto backlog = static_cast<std::size_t>(settings_.driver.backlog);
  // As on a GPU, a full queue holds the host back. That keeps memory flat when a program never waits.
  while (runnable_ >= backlog) {
    if (!awaiting_effect_.empty()) {
      apply_with_dependencies(*awaiting_effect_.front());
    } else if (!timeline_.step()) {
      break;
    }
  }
  command.queued_at = now();
  spend(command.cost->enqueue);

  command.id = ++accepted_;
  command.number = ++queue.accepted;
  command.engine = timeline_.engine_for(command.kind);
  command.work = work_of(command, settings_.seed);
  command.place = awaiting_time_.insert(awaiting_time_.end(), pointer);
  ++queue.unfinished;
  ++ledger_.devices[queue.device][ACCORD_MOCK_COMMANDS];
  ++ledger_.devices[queue.device][ACCORD_MOCK_PENDING_COMMANDS];
  if (std::exchange(queue.stalled_by_flush, false) && queue.fence && !queue.fence->timed)
    command.pause = settings_.timing.flush_stall;
  order_in_queue(pointer);
  for (const Command::Dependency& dependency : command.dependencies) {
    Command& before = *dependency.command;
    if (before.timed) continue;
    before.dependents.push_back(&command);
    ++command.untimed_dependencies;
    command.unrunnable_dependencies += before.runnable ? 0 : 1;
  }
  inject_faults(command);
  for (Observer* observer : observers_) observer->accepted(command);

  if (settings_.driver.submit_on_flush) {
    queue.unsubmitted.push_back(pointer);
    if (queue.unsubmitted.size() >= backlog) flush(queue);
  } else {
    submit(command);
  }
  apply_due();
}

void Simulator::order_in_queue(const CommandPtr& command) {
  Queue& queue = *command->queue;
  if (queue.fence) command->dependencies.push_back({queue.fence, false});
  if (queue.in_order) {
    if (queue.failure != 0) {
      command->failure = queue.failure;
      command->injected = true;
    }
    queue.fence = command;
    return;
  }
  if (command->after_all || queue.unfenced.size() > 2 * queue.unfinished) {
    std::erase_if(queue.unfenced, [](const CommandPtr& other) { return other->finished(); });
  }
  if (command->after_all) {
    for (CommandPtr& other : queue.unfenced) command->dependencies.push_back({std::move(other), false});
    queue.unfenced.clear();
  }
  if (command->before_all) {
    queue.fence = command;
  } else {
    queue.unfenced.push_back(command);
  }
}

std::vector<CommandPtr> Simulator::frontier(const Queue& queue) {
  std::vector<CommandPtr> commands = queue.unfenced;
  if (queue.fence) commands.push_back(queue.fence);
  return commands;
}

void Simulator::inject_faults(Command& command) {
  const Queue& queue = *command.queue;
  const auto strike = [&](FaultKind kind) {
    const std::uint64_t bytes = command.kind == CommandKind::kernel ? 0 : command.amount;
    return faults_.strike(
        {kind, static_cast<size_t>(command.kind), bytes, queue.device, queue.id, command.number});
  };
  if (const FaultSpec* fault = strike(FaultKind::command)) {
    command.failure = fault->code != 0 ? fault->code : command.usual_failure;
    command.injected = true;
  }
  if (const FaultSpec* fault = strike(FaultKind::stall)) command.stall = fault->delay;
  if (command.kind <= CommandKind::copy && command.amount > 0) {
    command.flips_bit = strike(FaultKind::bit_flip) != nullptr;
  }
  if (strike(FaultKind::device_lost) != nullptr) lose_device(queue.device);
}

void Simulator::lose_device(int device) {
  lost_.at(device) = true;
  for (const auto* list : {&awaiting_time_, &awaiting_effect_}) {
    for (const CommandPtr& command : *list) {
      if (!command->queue || command->queue->device != device) continue;
      command->failure = command->usual_failure;
      command->injected = true;
    }
  }
}

void Simulator::flush(Queue& queue) {
  queue.flushed = queue.accepted;
  for (const CommandPtr& command : std::exchange(queue.unsubmitted, {})) submit(*command);
  apply_due();
}

void Simulator::submit(Command& command) {
  ++progress_;
  command.submitted_at = now();
  reach(command, Stage::submitted);
  if (command.unrunnable_dependencies == 0 && command.stall == 0) become_runnable(command);
  if (command.untimed_dependencies == 0) place_on_timeline(command);
}

void Simulator::place_on_timeline(Command& command) {
  if (command.stall == kForever) return;
  command.earliest = std::max(command.earliest, now()) + command.stall + command.pause;
  timeline_.add(command);
}

}  // namespace accord::mock
