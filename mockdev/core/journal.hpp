// The process's side of the run's folder: its ledger, its findings and its trace.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "config/record.hpp"

namespace accord::mock {

class Journal {
 public:
  // With no folder, the ledger is private and findings go to stderr.
  explicit Journal(std::string folder);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  Ledger& ledger() const { return *ledger_; }
  // After a fork, moves the ledger to a file of the child's own, at the same address.
  void part_from_parent();

  void report(const Finding& finding);
  std::uint64_t errors() const { return errors_; }
  bool paused() const { return pauses_ > 0; }
  void pause() { ++pauses_; }
  void resume() { pauses_ -= pauses_ > 0 ? 1 : 0; }

  void trace(std::string_view line);
  void survey(const Finding& record) const;

 private:
  void map_ledger();
  void append(const char* suffix, std::string_view text) const;

  std::string folder_;
  std::string stem_;
  Ledger* ledger_ = nullptr;
  std::map<std::string, int> written_;
  std::uint64_t errors_ = 0;
  int pauses_ = 0;
};

}  // namespace accord::mock
