#include "checkers/mappings.hpp"

#include <fmt/format.h>

#include <string_view>

namespace accord::mock {
namespace {

std::size_t hash_of_bytes(Span range) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(range.lower()), size_of(range)});
}

}  // namespace

void Mappings::placed(const Command& command, const CommandSummaryPtr& operation) {
  if (const std::optional<MappedRange>& mapped = command.maps) {
    const Span range = span_of(mapped->data, mapped->size);
    mappings_.emplace(command.id, Mapping{operation, shared_history(mapped->storage), range, mapped->write});
    history_of(*mapped->storage).mappings.insert(command.id);
    (mapped->write ? for_writing_ : for_reading_).add({range, {command.id}});
  } else if (command.unmaps != 0) {
    end(command.unmaps);
  } else if (!mappings_.empty() && !operation->muted) {
    for (const Access& access : command.accesses) check(command, access);
  }
}

void Mappings::end(std::uint64_t id) {
  const auto node = mappings_.extract(id);
  if (node.empty()) return;
  const Mapping& mapping = node.mapped();
  (mapping.write ? for_writing_ : for_reading_).subtract({mapping.range, {id}});
  mapping.storage->mappings.erase(id);
}

bool Mappings::overlap(Span range) const {
  return !overlapping(for_reading_, range).empty() || !overlapping(for_writing_, range).empty();
}

void Mappings::check(const Command& command, const Access& access) {
  // To give a transfer the mapped address is what pinned memory is mapped for.
  if (access.by_pointer && !command.kernel) return;
  const Span range = span_of(access.data, access.size);
  for (const Index* index : {&for_writing_, &for_reading_}) {
    if (index == &for_reading_ && !access.write) return;
    for (const auto& [segment, ids] : overlapping(*index, range)) {
      Mapping mapping = mappings_.at(*ids.begin());
      mapping.range = segment & range;
      if (mapping.write || !command.kernel) return report(mapping, summary_of(command), access.write);
      doubts_.emplace(&command, Doubt{mapping});
    }
  }
}

void Mappings::applying(const Command& command) {
  for (auto& entry : boost::make_iterator_range(doubts_.equal_range(&command))) {
    entry.second.hash = hash_of_bytes(entry.second.mapping.range);
  }
}

void Mappings::applied(const Command& command) {
  for (const auto& entry : boost::make_iterator_range(doubts_.equal_range(&command))) {
    const Doubt& doubt = entry.second;
    if (hash_of_bytes(doubt.mapping.range) != doubt.hash) report(doubt.mapping, summary_of(command), true);
  }
  doubts_.erase(&command);
}

void Mappings::report(const Mapping& mapping, const CommandSummary& user, bool write) {
  Finding finding =
      finding_about("HAZARD-STILL-MAPPED", mapping.storage.get(), mapping.range.lower(),
                    mapping.range.upper(), {mapping.map->step("map"), user.step(write ? "write" : "read")});
  // It is as undefined for a transfer, but copies from a pinned buffer that stays mapped are common practice.
  if (!user.kernel) finding.level = Level::warning;
  finding.cure = fmt::format("The host has them mapped for {}. Unmap them before this command.",
                             mapping.write ? "writing" : "reading");
  journal_.report(finding);
}

void Mappings::freed(const Storage& storage, bool quietly) {
  const std::set<std::uint64_t>& ids = history_of(storage).mappings;
  while (!ids.empty()) {
    const Mapping& mapping = mappings_.at(*ids.begin());
    if (!quietly && !mapping.map->muted) {
      Finding finding = finding_about("MAPPING-LEAK", mapping.storage.get(), mapping.range.lower(),
                                      mapping.range.upper(), {mapping.map->step("map")});
      finding.level = Level::warning;
      finding.cure = "They were still mapped when their memory was released. Unmap them first.";
      journal_.report(finding);
    }
    end(*ids.begin());
  }
}

}  // namespace accord::mock
