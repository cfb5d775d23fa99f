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
  // The call has been counted, and can fail.
  void called(const char* name, std::uint64_t nth);

 private:
  const Settings& settings_;
  Journal& journal_;
  std::set<std::pair<const char*, const CallSite*>> known_;
};

// Records where a fault has fired, the first time that it does.
void record_firing(Journal& journal, const FaultSpec& fault, const char* call);

}  // namespace accord::mock
