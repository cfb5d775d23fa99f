#include "checkers/flushes.hpp"

#include <fmt/format.h>

namespace accord::mock {

void MissingFlushes::placed(const Command& command, const CommandSummaryPtr& operation) {
  for (const Command::Dependency& dependency : command.dependencies) {
    const Command& awaited = *dependency.command;
    const std::shared_ptr<Queue>& queue = awaited.queue;
    if (!queue || queue == command.queue || queue->flushed >= awaited.number || operation->muted) continue;
    const auto [known, fresh] = by_queue_.try_emplace(queue->id);
    if (!fresh && !known->second->second.flushed()) continue;
    if (!fresh) waits_.erase(known->second);
    known->second =
        waits_.emplace(operation->point.stamp,
                       Wait{operation, std::static_pointer_cast<CommandSummary>(awaited.checker_state), queue,
                            awaited.number});
  }
}

void MissingFlushes::host_advanced(std::size_t chain) {
  for (auto entry = order_.first_seen(waits_, chain); entry != waits_.end();
       entry = order_.first_seen(waits_, chain)) {
    const Wait wait = std::move(entry->second);
    waits_.erase(entry);
    by_queue_.erase(wait.queue->id);
    if (wait.flushed()) continue;
    journal_.report(
        {.id = "WAIT-UNFLUSHED",
         .level = Level::warning,
         .message = fmt::format("{} waited for {}, which was never flushed", wait.waiter->queue_label(),
                                wait.queue->label()),
         .cure = "A driver that submits only on a flush hangs here. Flush the first queue before the wait.",
         .steps = {wait.awaited->step("event"), wait.waiter->step("wait")}});
  }
}

}  // namespace accord::mock
