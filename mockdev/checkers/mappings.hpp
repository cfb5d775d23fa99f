// The ranges that the host has mapped: commands that use them meanwhile, and mappings that are never undone.
#pragma once

#include <set>

#include "checkers/command_summary.hpp"
#include "core/journal.hpp"

namespace accord::mock {

class Mappings {
 public:
  explicit Mappings(Journal& journal) : journal_(journal) {}

  // Any command, once its place in the order is known.
  void placed(const Command& command, const CommandSummaryPtr& operation);
  // Around a kernel's run, which shows whether it writes to what is mapped for reading.
  void applying(const Command& command);
  void applied(const Command& command);
  // Forgets the mapping that the command of this id made, or failed to make.
  void end(std::uint64_t id);
  // Reports the storage's mappings, unless told not to.
  void freed(const Storage& storage, bool quietly);
  bool overlap(Span range) const;

 private:
  struct Mapping {
    CommandSummaryPtr map;
    std::shared_ptr<StorageHistory> storage;
    Span range;
    bool write;
  };
  struct Doubt {
    Mapping mapping;  // with only the bytes that the kernel may write
    std::size_t hash = 0;
  };
  using Index = SpanMap<std::set<std::uint64_t>>;

  void check(const Command& command, const Access& access);
  void report(const Mapping& mapping, const CommandSummary& user, bool write);

  Journal& journal_;
  std::map<std::uint64_t, Mapping> mappings_;  // by the id of the command that made each
  Index for_reading_, for_writing_;
  std::multimap<const Command*, Doubt> doubts_;
};

}  // namespace accord::mock
