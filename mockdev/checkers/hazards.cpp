#include "checkers/hazards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checkers/contents.hpp"
#include "checkers/races.hpp"

namespace accord::mock {
namespace {

// Poisoning more would make a large download cost its memory twice over, or touch pages that it spares.
constexpr std::size_t kMostPoisoned = 16 << 20;

QueueOrder& order_of(Queue& queue) {
  if (!queue.checker_state) queue.checker_state = std::make_shared<QueueOrder>();
  return *static_cast<QueueOrder*>(queue.checker_state.get());
}

}  // namespace

Hazards::Hazards(const Settings& settings, Journal& journal, const char* (*current_call)(),
                 HostGuard::Locker locked)
    : journal_(journal), current_call_(current_call) {
  if (settings.hazards.guard_host) guard_.emplace(journal, order_, locked);
}

void Hazards::allocated(Storage& storage) {
  const auto history = std::make_shared<StorageHistory>();
  history->id = storage.id;
  history->name = storage.name();
  history->data = storage.data;
  history->size = storage.size;
  history->call = current_call_();
  history->site = current_site();
  storage.checker_state = history;
  if (storage.pages) shadow_.forget(storage.data, storage.data + storage.size);
}

void Hazards::freed(const Storage& storage) {
  const StorageHistory& history = history_of(storage);
  if (guard_) guard_->release(&storage);
  // A buffer's own commands keep it alive. Those that were given an address do not.
  const bool addressable = storage.kind == Storage::Kind::pinned || storage.kind == Storage::Kind::shared;
  for (const PastAccess& past :
       shadow_.unseen(storage.data, storage.data + (addressable ? storage.size : 0))) {
    const Operation& user = *past.operation;
    if (!past.by_pointer || user.muted || order_.before(user.point.stamp, history.last_holder)) continue;
    Finding finding = finding_about("HAZARD-FREED-IN-USE", &history, past.start, past.end,
                                    {user.step(past.write ? "write" : "read"),
                                     {"free", "by the host", current_call_(), current_site()->frames()}});
    finding.cure = "Freeing does not wait for commands that were given an address. Wait for them first.";
    journal_.report(finding);
    break;
  }
  shadow_.forget(storage.data, storage.data + storage.size);
}

void Hazards::accepted(Command& command) {
  const auto operation = std::make_shared<Operation>();
  command.checker_state = operation;
  if (!command.queue) return;
  operation->kind = command.kind;
  operation->kernel = command.kernel;
  operation->queue = command.queue->id;
  operation->call = command.call;
  operation->site = current_site();
  operation->atomic = command.atomic;
  operation->muted = journal_.paused();
  if (!try_to_place(command)) gated_.push_back(&command);
}

bool Hazards::try_to_place(Command& command) {
  named_.clear();
  for (const Command::Dependency& dependency : command.dependencies) {
    const Operation& earlier = operation_of(*dependency.command);
    if (!earlier.placed) return false;
    if (dependency.named) named_.push_back(&earlier.point);
  }
  const OperationPtr operation = std::static_pointer_cast<Operation>(command.checker_state);
  Queue& queue = *command.queue;
  operation->point = order_.place(order_of(queue),
                                  {queue.id, queue.in_order, command.after_all, command.before_all}, named_);
  operation->placed = true;
  for (const Command::Dependency& dependency : command.dependencies) {
    const Command& awaited = *dependency.command;
    if (awaited.queue && awaited.queue != command.queue) remember_unflushed(awaited, operation);
  }

  if (!operation->muted) watch_host_side(command, operation);
  check_unwritten(journal_, command);
  for (const Access& access : command.accesses) {
    if (access.storage != nullptr && !access.by_pointer)
      history_of(*access.storage).last_holder = operation->point;
    if (access.size == 0) continue;
    shadow_.add(operation, access, conflicts_);
    for (const PastAccess& earlier : conflicts_) suspect_race(journal_, earlier, operation, access);
    const bool on_host = access.storage == nullptr || access.storage->kind != Storage::Kind::device;
    if (access.write && on_host && !conflicts_.empty()) last_host_race_ = command.id;
    conflicts_.clear();
  }
  return true;
}

// Memory that earlier commands have yet to use must be left as it is, and may still change.
void Hazards::watch_host_side(Command& command, const OperationPtr& operation) {
  bool steady_source = command.kind == CommandKind::upload;
  for (const Access& access : command.accesses) {
    if (!is_host_side(command, access)) continue;
    if (shadow_.busy(access.data, access.data + access.size, !access.write)) {
      steady_source = false;
    } else if (access.write) {
      std::fill_n(access.data, std::min(access.size, kMostPoisoned), kPendingPoison);
      if (guard_) guard_->protect(operation, access);
    }
  }
  if (steady_source) operation->source_hash = hash_of_source(command);
}

void Hazards::remember_unflushed(const Command& awaited, const OperationPtr& waiter) {
  if (awaited.queue->flushed >= awaited.number || waiter->muted) return;
  std::erase_if(unflushed_, [](const UnflushedWait& wait) { return wait.queue->flushed >= wait.number; });
  const auto known = [&](const UnflushedWait& wait) { return wait.queue == awaited.queue; };
  if (std::any_of(unflushed_.begin(), unflushed_.end(), known)) return;
  unflushed_.push_back(
      {waiter, std::static_pointer_cast<Operation>(awaited.checker_state), awaited.queue, awaited.number});
}

void Hazards::applying(Command& command) {
  if (guard_) guard_->lift_for(command);
  if (command.id > last_host_race_) check_source(journal_, command);
  if (!command.kernel) return;
  std::vector<const Storage*> storages;
  for (const Access& access : command.accesses) {
    const Storage* storage = access.storage;
    if (!history_of(*storage).contested || !can_follow(*storage)) continue;
    if (std::find(storages.begin(), storages.end(), storage) == storages.end()) storages.push_back(storage);
  }
  following_ = !storages.empty();
  if (following_) start_following(storages);
}

void Hazards::applied(Command& command) {
  Operation& operation = operation_of(command);
  operation.applied = true;
  if (std::exchange(following_, false)) operation.footprints = stop_following();
  if (command.kernel) {
    check_overrun(journal_, command);
    settle_suspicions(journal_, operation);
  }
  if (guard_) guard_->restore();
}

void Hazards::finished(Command& command) {
  if (command.queue) return;
  operation_of(command).placed = true;
  std::erase_if(gated_, [this](Command* waiting) { return try_to_place(*waiting); });
}

void Hazards::seen(Command& command) {
  order_.see(operation_of(command).point);
  host_advanced();
}

void Hazards::drained(Queue& queue) {
  order_.see_all(order_of(queue));
  host_advanced();
}

void Hazards::host_advanced() {
  if (guard_) guard_->release();
  std::erase_if(unflushed_, [this](const UnflushedWait& wait) {
    if (wait.queue->flushed >= wait.number) return true;
    if (!order_.seen(wait.waiter->point.stamp)) return false;
    journal_.report(
        {.id = "WAIT-UNFLUSHED",
         .level = Level::warning,
         .message = fmt::format("queue {} waited for queue {}, which was never flushed", wait.waiter->queue,
                                wait.queue->id),
         .cure = "A driver that submits only on a flush hangs here. Flush the first queue before the wait.",
         .steps = {wait.awaited->step("event"), wait.waiter->step("wait")}});
    return true;
  });
}

}  // namespace accord::mock
