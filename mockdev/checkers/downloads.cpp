#include "checkers/downloads.hpp"

namespace accord::mock {

Tally& UnawaitedDownloads::tally_for(const CommandSummary& operation, Level level) {
  const void* kind = level == Level::error ? static_cast<const void*>(this) : &latest_;
  return journal_.tally(kind, operation.site, [&] {
    return Finding{
        .id = "DOWNLOAD-NEVER-AWAITED",
        .level = level,
        .message = "the process ended without having waited for a download",
        .cure =
            level == Level::error
                ? "Its target may hold anything until then. Wait for the download before using the result."
                : "Today's drivers finish it in a call that need not wait. Wait for the download yourself.",
        .steps = {operation.step("write")}};
  });
}

void UnawaitedDownloads::add(const CommandSummaryPtr& operation, Tally& tally) {
  const Stamp& stamp = operation->point.stamp;
  if (const auto latest = latest_.find({stamp.chain, &tally}); latest != latest_.end())
    remove(latest->second);
  ++tally.count;
  latest_[{stamp.chain, &tally}] = downloads_.emplace(stamp, Download{&tally, operation});
}

void UnawaitedDownloads::remove(Agenda<Download>::iterator entry) {
  --entry->second.tally->count;
  latest_.erase({entry->first.chain, entry->second.tally});
  downloads_.erase(entry);
}

void UnawaitedDownloads::placed(const Command& command, const CommandSummaryPtr& operation) {
  if (command.kind != CommandKind::download || command.blocking || command.amount == 0) return;
  if (!operation->muted && !operation->failed) add(operation, tally_for(*operation, Level::error));
}

void UnawaitedDownloads::host_advanced(std::size_t chain) {
  for (auto entry = order_.first_seen(downloads_, chain); entry != downloads_.end();
       entry = order_.first_seen(downloads_, chain)) {
    remove(entry);
  }
}

void UnawaitedDownloads::excuse_those_over() {
  std::vector<CommandSummaryPtr> over;
  for (auto next = downloads_.begin(); next != downloads_.end();) {
    const auto entry = next++;
    if (!order_.known(entry->first)) continue;
    over.push_back(entry->second.operation);
    remove(entry);
  }
  for (const CommandSummaryPtr& operation : over) add(operation, tally_for(*operation, Level::warning));
}

}  // namespace accord::mock
