#include "checkers/downloads.hpp"

namespace accord::mock {

void UnawaitedDownloads::placed(const Command& command, const Operation& operation) {
  if (command.kind != CommandKind::download || command.blocking || command.amount == 0) return;
  if (operation.muted || operation.failed) return;
  Tally& tally = journal_.tally(this, operation.site, [&] {
    return Finding{
        .id = "DOWNLOAD-NEVER-AWAITED",
        .message = "the process ended without having waited for a download",
        .cure = "Its target may hold anything until then. Wait for the download before using the result.",
        .steps = {operation.step("write")}};
  });
  const Stamp& stamp = operation.point.stamp;
  const auto [latest, fresh] = latest_.try_emplace({stamp.chain, &tally});
  if (fresh) {
    ++tally.count;
  } else {
    downloads_.erase(latest->second);
  }
  latest->second = downloads_.emplace(stamp, &tally);
}

void UnawaitedDownloads::host_advanced(std::size_t chain) {
  for (auto entry = order_.first_seen(downloads_, chain); entry != downloads_.end();
       entry = order_.first_seen(downloads_, chain)) {
    --entry->second->count;
    latest_.erase({chain, entry->second});
    downloads_.erase(entry);
  }
}

}  // namespace accord::mock
