// Counts the downloads that the host has not seen finish, which accord-mock reports if the process ends so.
#pragma once

#include "checkers/command_summary.hpp"
#include "core/journal.hpp"

namespace accord::mock {

class UnawaitedDownloads {
 public:
  UnawaitedDownloads(Journal& journal, const Order& order) : journal_(journal), order_(order) {}

  void placed(const Command& command, const CommandSummaryPtr& operation);
  void host_advanced(std::size_t chain);
  // Makes warnings of those that are known to be over.
  void excuse_those_over();

 private:
  struct Download {
    Tally* tally;
    CommandSummaryPtr operation;
  };

  Tally& tally_for(const CommandSummary& operation, Level level);
  void add(const CommandSummaryPtr& operation, Tally& tally);
  void remove(Agenda<Download>::iterator entry);

  Journal& journal_;
  const Order& order_;
  // The latest from each place on each chain stands for those before it.
  Agenda<Download> downloads_;
  std::map<std::pair<std::size_t, Tally*>, Agenda<Download>::iterator> latest_;
};

}  // namespace accord::mock
