// The process's side of the run's folder: its ledger, its findings and its trace.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "config/record.hpp"

namespace accord::mock {

// Tells accord-mock that a process could not start its record. It needs no room and no descriptor.
void void_the_run(const std::string& folder);

class Journal {
 public:
  // With no folder, the ledger is private and findings go to stderr. Throws InputError.
  explicit Journal(std::string folder);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  Ledger& ledger() const { return *ledger_; }
  // Keeps what a child inherits, since the parent goes on writing to the ledger that they share at first.
  void prepare_for_fork();
  // After a fork, moves the ledger to a file of the child's own, at the same address.
  void part_from_parent();

  void report(Finding finding);
  // For a front end that knows better than the checkers how grave a finding is.
  void set_reviser(std::function<void(Finding&)> reviser) { reviser_ = std::move(reviser); }
  std::uint64_t errors() const { return errors_; }
  bool paused() const { return pauses_ > 0; }
  void pause() { ++pauses_; }
  void resume() { pauses_ -= pauses_ > 0 ? 1 : 0; }

  // One for each pair of addresses, such as a kind of object and a call site. It never moves, and in a forked
  // child it counts for nothing.
  Tally& tally(const void* kind, const void* place, const std::function<Finding()>& describe);

  void trace(std::string_view line);
  void survey(const Finding& record);

 private:
  struct Inheritance {
    Nanoseconds clock;
    decltype(Ledger::devices) devices;
    decltype(Ledger::faults) faults;
  };

  void map_ledger();
  void append(LogKind kind, std::string_view record);
  int save_tail(LogKind kind) const;

  std::string folder_;
  Roster* roster_ = nullptr;
  std::uint32_t number_ = 0;  // on the roster; 0 if the ledger is private
  int process_id_ = 0;
  std::array<bool, kLogNames.size()> broken_{};
  std::unique_ptr<Inheritance> inheritance_;
  Ledger* ledger_ = nullptr;
  std::function<void(Finding&)> reviser_;
  std::map<std::string, int> written_;
  std::map<std::pair<const void*, const void*>, Tally*> tallies_;
  std::size_t next_tally_ = 0;
  Tally spare_tally_{};
  std::uint64_t errors_ = 0;
  int pauses_ = 0;
};

}  // namespace accord::mock
