// Host memory that pending commands hold: a transfer's source or target, the program's array behind a buffer,
// SVM. From the enqueue until the host sees the command finish, only commands may change it. So its bytes are
// hashed whenever the program goes on, and compared before a command uses them and when the hold ends.
#pragma once

#include "checkers/command_summary.hpp"
#include "checkers/host_guard.hpp"
#include "core/journal.hpp"

namespace accord::mock {

struct Hold {
  CommandSummaryPtr operation;
  std::shared_ptr<StorageHistory> storage;  // null for pageable memory
  Span range;
  bool write, exact;
  bool programs_own;  // it is the program that will free the memory, and not the mock
  bool reported = false;
  std::size_t parts = 0;
  Agenda<std::unique_ptr<Hold>>::iterator entry = {};
};

class HostMemory {
 public:
  HostMemory(const Settings& settings, Journal& journal, const Order& order, const HostView& host);

  void accepted(const Command& command) { next_sequence_ = command.id + 1; }
  // What the host does now, as a step of a finding.
  Finding::Step host_step(const char* role, const char* call, const CallSite& site) const {
    return {role, "by the host", call, site.frames(), 0, next_sequence_};
  }

  void hold(const CommandSummaryPtr& operation, const Access& access);
  bool is_held(Span range) { return first_part(range) != parts_.end(); }
  // Ends the holds in a range that is cut into many small parts, each of which a command would have to visit.
  void limit_parts(Span range);
  // Before the mock reads these bytes for a command, or changes them.
  void prepare(Span range, bool changes);
  void host_advanced(std::size_t chain);
  // Ends the holds on these bytes without a further look at them.
  void drop(Span range, const std::function<bool(const Hold&)>& chosen);
  // A library is about to read these bytes, on behalf of a command.
  void allow_staging(Span range);
  void program_resumes();

 private:
  // Bytes with the same holders, within one cell of the address space: a split or a join rehashes only those.
  struct Part {
    const std::byte* end = nullptr;
    std::vector<Hold*> holders = {};
    std::size_t hash = 0;
    std::uint64_t checked_in = 0;  // a pause of the program
    bool stale = false;
  };
  using Parts = std::map<const std::byte*, Part>;

  Parts::iterator first_part(Span range);
  void split_at(const std::byte* address);
  void join_with_previous(Parts::iterator part);
  void add_holder(Part& part, Hold& hold);
  void remove_holders(Part& part, const std::function<bool(const Hold&)>& chosen);
  void erase_holds(Span range, const std::function<bool(const Hold&)>& chosen);
  void end_hold(const Hold& hold);
  std::size_t hash_of(const Parts::value_type& part);
  void check(Parts::value_type& part);
  void mark_stale(Parts::value_type& part);
  void report_change(Hold& hold, const std::byte* touched);
  bool report_free(Span range, const char* function);

  Journal& journal_;
  const Order& order_;
  std::optional<HostGuard> guard_;
  Parts parts_;
  Agenda<std::unique_ptr<Hold>> holds_;  // each as long as a part lists it
  std::vector<const std::byte*> stale_;
  std::uint64_t pause_ = 1;
  std::uint64_t next_sequence_ = 1;
};

}  // namespace accord::mock
