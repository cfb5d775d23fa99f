// Warns of a command that waits for one of another queue, which nothing flushes before the host waits.
#pragma once

#include "checkers/command_summary.hpp"
#include "core/journal.hpp"

namespace accord::mock {

class MissingFlushes {
 public:
  MissingFlushes(Journal& journal, const Order& order) : journal_(journal), order_(order) {}

  void placed(const Command& command, const CommandSummaryPtr& operation);
  void host_advanced(std::size_t chain);

 private:
  struct Wait {
    CommandSummaryPtr waiter, awaited;
    std::shared_ptr<Queue> queue;
    std::uint64_t number;

    bool flushed() const { return queue->flushed >= number; }
  };

  Journal& journal_;
  const Order& order_;
  Agenda<Wait> waits_;
  std::map<std::uint64_t, Agenda<Wait>::iterator> by_queue_;  // one for each is enough
};

}  // namespace accord::mock
