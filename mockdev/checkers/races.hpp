// Judges two accesses that nothing orders. Where one is a kernel's, the verdict waits for its footprint.
#pragma once

#include "checkers/shadow.hpp"
#include "core/journal.hpp"

namespace accord::mock {

struct Suspicion {
  PastAccess earlier, later;  // `earlier` has the range that the two share
  std::shared_ptr<StorageHistory> storage;
};

void suspect_race(Journal& journal, const PastAccess& earlier, const CommandSummaryPtr& operation,
                  const Access& access);
// For an operation that has just been applied.
void settle_suspicions(Journal& journal, CommandSummary& operation);

}  // namespace accord::mock
