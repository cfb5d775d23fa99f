// Lists what --explore and --sweep-faults choose from: the commands that the schedule delayed, and the
// first call from each place. Each is a record in the form of a finding.
#pragma once

#include <set>

#include "checkers/call_site.hpp"
#include "core/journal.hpp"
#include "core/observer.hpp"

namespace accord::mock {

class Survey final : public Observer {
 public:
  Survey(const Settings& settings, Journal& journal) : settings_(settings), journal_(journal) {}

  void accepted(Command& command) override;
  // The call has been counted.
  void called(std::size_t call);

 private:
  const Settings& settings_;
  Journal& journal_;
  std::set<std::pair<std::size_t, const CallSite*>> known_;
};

}  // namespace accord::mock
