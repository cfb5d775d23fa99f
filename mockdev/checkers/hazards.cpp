#include "checkers/hazards.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "checkers/contents.hpp"
#include "checkers/pools.hpp"
#include "checkers/races.hpp"

namespace accord::mock {
namespace {

// Poisoning more would make a large download cost its memory twice over, or touch pages that it spares.
constexpr std::size_t kMaxPoisoned = 16 << 20;
// A kernel may use a small part of a large array. Past this, only its 2^n-th launches have the array hashed.
constexpr std::size_t kMaxHashedForKernels = 1 << 30;

struct QueueHistory {
  QueueOrder order;
  Clock known_to_library;
};

QueueHistory& queue_history(Queue& queue) {
  if (!queue.checker_state) queue.checker_state = std::make_shared<QueueHistory>();
  return *static_cast<QueueHistory*>(queue.checker_state.get());
}

bool worth_hashing_for_kernel(const Access& access) {
  const std::size_t launches = ++history_of(*access.storage).launches;
  return access.size <= kMaxHashedForKernels / launches || std::has_single_bit(launches);
}

bool every_hold(const Hold&) { return true; }

}  // namespace

Hazards::Hazards(const Settings& settings, Journal& journal, const HostView& host)
    : journal_(journal), host_(host), host_memory_(settings, journal, order_, host) {}

void Hazards::allocated(Storage& storage) {
  const auto history = std::make_shared<StorageHistory>();
  history->id = storage.id;
  history->name = storage.name();
  history->data = storage.data;
  history->size = storage.size;
  history->call = host_.current_call();
  history->site = current_site();
  storage.checker_state = history;
  if (storage.pages) shadow_.forget(span_of(storage.data, storage.size));
}

// A buffer's own commands keep it alive. Those that were given an address do not.
bool Hazards::report_freed_in_use(const Storage& storage) {
  if (storage.kind != Storage::Kind::pinned && storage.kind != Storage::Kind::shared) return false;
  const StorageHistory& history = history_of(storage);
  const auto user = shadow_.find_pending(span_of(storage.data, storage.size), [&](const PastAccess& past) {
    return past.by_pointer && !past.operation->muted &&
           !order_.before(past.operation->point.stamp, history.last_holder);
  });
  if (!user) return false;
  Finding finding = finding_about("HAZARD-FREED-IN-USE", &history, user->start, user->end,
                                  {user->operation->step(user->write ? "write" : "read"),
                                   host_memory_.host_step("free", host_.current_call(), *current_site())});
  finding.cure = "Freeing does not wait for commands that were given an address. Wait for them first.";
  journal_.report(finding);
  return true;
}

void Hazards::freed(const Storage& storage) {
  const Span range = span_of(storage.data, storage.size);
  mappings_.freed(storage, report_freed_in_use(storage));
  // The program gets its own array back by a wait, or by a callback that says that the buffer is gone.
  if (storage.kind != Storage::Kind::borrowed || storage.end_is_announced)
    host_memory_.drop(range, every_hold);
  shadow_.forget(range);
}

void Hazards::discarded(const std::byte* data, std::size_t size) {
  host_memory_.drop(span_of(data, size), every_hold);
  shadow_.forget(span_of(data, size));
}

void Hazards::handed_out(Storage& storage, const std::byte* data, std::size_t size) {
  host_memory_.drop(span_of(data, size),
                    [this](const Hold& hold) { return order_.known(hold.operation->point.stamp); });
  hand_out_piece(storage, span_of(data, size), shadow_, host_.current_call());
}

void Hazards::taken_back(const Storage& storage, const std::byte* data) {
  take_back_piece(storage, data, last_command_, host_.current_call());
}

void Hazards::staging(const std::byte* data, std::size_t size) {
  host_memory_.allow_staging(span_of(data, size));
}

void Hazards::accepted(Command& command) {
  const auto operation = std::make_shared<CommandSummary>();
  command.checker_state = operation;
  if (!command.queue) return;
  operation->kind = command.kind;
  operation->kernel = command.kernel;
  operation->queue = command.queue->id;
  operation->queue_noun = command.queue->noun;
  operation->queue_name = command.queue->name;
  operation->sequence = command.id;
  operation->call = command.call;
  operation->site = current_site();
  last_command_ = command.id;
  operation->muted = journal_.paused();
  operation->failed = command.failure != 0;
  host_memory_.accepted(command);
  check_pieces(journal_, command);
  // What the host sees before it sets a user event also comes before the commands behind that event.
  for (const Command::Dependency& dependency : command.dependencies) {
    CommandSummary& earlier = summary_of(*dependency.command);
    if (earlier.placed) continue;
    earlier.unplaced_dependents.push_back(&command);
    ++operation->unplaced_dependencies;
  }
  if (operation->unplaced_dependencies == 0) place(command);
}

void Hazards::place_those_behind(CommandSummary& gate) {
  std::map<std::uint64_t, Command*> ready;  // in the order of enqueueing
  const auto release = [&ready](CommandSummary& operation) {
    for (Command* next : std::exchange(operation.unplaced_dependents, {})) {
      if (--summary_of(*next).unplaced_dependencies == 0) ready.emplace(next->id, next);
    }
  };
  gate.placed = true;
  release(gate);
  while (!ready.empty()) {
    Command& command = *ready.extract(ready.begin()).mapped();
    place(command);
    release(summary_of(command));
  }
}

void Hazards::place(Command& command) {
  named_.clear();
  for (const Command::Dependency& dependency : command.dependencies) {
    if (dependency.named) named_.push_back(&summary_of(*dependency.command).point);
  }
  const CommandSummaryPtr operation = std::static_pointer_cast<CommandSummary>(command.checker_state);
  Queue& queue = *command.queue;
  operation->point = order_.place(queue_history(queue).order,
                                  {queue.id, queue.in_order, command.after_all, command.before_all}, named_);
  operation->placed = true;
  flushes_.placed(command, operation);
  downloads_.placed(command, operation);
  mappings_.placed(command, operation);
  hold_host_memory(command, operation);
  check_unwritten(journal_, command);
  for (const Access& access : command.accesses) {
    if (access.storage != nullptr && !access.by_pointer)
      history_of(*access.storage).last_holder = operation->point;
    if (access.size == 0) continue;
    shadow_.add(operation, access, conflicts_);
    for (const PastAccess& earlier : conflicts_) suspect_race(journal_, earlier, operation, access);
    conflicts_.clear();
  }
  // A long out-of-order queue has its oldest commands count as seen.
  host_advanced();
}

void Hazards::hold_host_memory(const Command& command, const CommandSummaryPtr& operation) {
  for (const Access& access : command.accesses) {
    if (access.on_host()) host_memory_.limit_parts(span_of(access.data, access.size));
  }
  if (command.maps) {
    // Whether a kernel uses these very bytes is the race checker's question.
    host_memory_.drop(span_of(command.maps->data, command.maps->size),
                      [](const Hold& hold) { return !hold.exact; });
  }
  if (operation->muted || command.blocking || command.kind == CommandKind::map) return;
  for (const Access& access : command.accesses) {
    const Span range = span_of(access.data, access.size);
    if (!access.on_host() || access.size == 0 || access.staged) continue;
    // The host is free to use the gaps of a rectangle, and what it has mapped of a kernel's memory.
    if (!access.exact && (!command.kernel || mappings_.overlap(range) || !worth_hashing_for_kernel(access)))
      continue;
    // Memory that earlier commands have yet to use must be left as it is.
    if (command.kind == CommandKind::download && access.write && access.by_pointer &&
        !shadow_.is_pending(range) && !host_memory_.is_held(range)) {
      std::fill_n(access.data, std::min(access.size, kMaxPoisoned), poison().pending);
    }
    host_memory_.hold(operation, access);
  }
}

void Hazards::applying(Command& command) {
  CommandSummary& operation = summary_of(command);
  operation.failed = command.failure != 0;
  for (const Access& access : command.accesses) {
    if (!access.on_host() || access.staged) continue;
    host_memory_.limit_parts(span_of(access.data, access.size));
    // A kernel can cast const away.
    host_memory_.prepare(span_of(access.data, access.size), access.write || command.kernel);
  }
  // It may be a variable that has gone out of scope, and writing to it would crash the program.
  if (operation.target_in_doubt && command.kind == CommandKind::download) command.effect = nullptr;
  if (command.kernel) mappings_.applying(command);
}

void Hazards::applied(Command& command) {
  CommandSummary& operation = summary_of(command);
  operation.applied = true;
  mark_defined(command);
  if (!command.kernel) return;
  mappings_.applied(command);
  settle_suspicions(journal_, operation);
}

void Hazards::finished(Command& command) {
  if (!command.queue) place_those_behind(summary_of(command));
  if (command.maps && command.failure != 0) mappings_.end(command.id);
}

void Hazards::learn(const Point& point, Queue* queue, Waiter waiter) {
  if (waiter == Waiter::library && queue != nullptr && !order_.seen(point.stamp)) {
    for (Clock* known : {&queue_history(*queue).known_to_library, &known_to_library_.at(queue->device)}) {
      if (!covers(*known, point.stamp)) *known = with_stamp(merged(*known, point.after), point.stamp);
    }
  }
  order_.learn(point, waiter);
}

void Hazards::seen(Command& command, Waiter waiter) {
  learn(summary_of(command).point, command.queue.get(), waiter);
  host_advanced();
}

void Hazards::drained(Queue& queue, Waiter waiter) {
  QueueOrder& order = queue_history(queue).order;
  learn(order.fence, &queue, waiter);
  for (const Point& point : order.open) learn(point, &queue, waiter);
  if (waiter == Waiter::caller) order.open.clear();
  host_advanced();
}

void Hazards::caller_waited(Queue* queue, int device) {
  if (queue != nullptr) {
    // A wait for another queue may have shown that this one's work is over.
    const Point& last = queue_history(*queue).order.fence;
    if (order_.known(last.stamp)) order_.learn(last, Waiter::caller);
  }
  Clock& known = queue != nullptr ? queue_history(*queue).known_to_library : known_to_library_.at(device);
  order_.learn(std::exchange(known, nullptr), Waiter::caller);
  host_advanced();
}

void Hazards::host_advanced() {
  order_.take_advanced(advanced_);
  for (const std::size_t chain : advanced_) {
    host_memory_.host_advanced(chain);
    flushes_.host_advanced(chain);
    downloads_.host_advanced(chain);
  }
}

}  // namespace accord::mock
