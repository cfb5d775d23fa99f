#include "runner/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace accord::check {
namespace {

// The first missing function that a check meets ends it, and is named in the reason.
bool waits_for(const Row& row, const std::string& function) {
  return std::ranges::any_of(row.results, [&](const Result& result) {
    return result.verdict == Verdict::skip && !result.messages.empty() &&
           result.messages.front().starts_with("needs " + function + ",");
  });
}

}  // namespace

std::vector<SkipGroup> skip_groups(const Report& report) {
  std::vector<SkipGroup> groups;
  for (const Row& row : report.rows) {
    if (row.worst().verdict != Verdict::skip) continue;
    const SkipGroup wanted{row.worst().applies, report.skip_reason(row), {}};
    auto group = std::ranges::find_if(groups, [&](const SkipGroup& other) {
      return other.applies == wanted.applies && other.reason == wanted.reason;
    });
    if (group == groups.end()) group = groups.insert(group, wanted);
    group->ids.push_back(row.id);
  }
  std::stable_partition(groups.begin(), groups.end(), [](const SkipGroup& group) { return group.applies; });
  return groups;
}

std::vector<std::string> functions_to_write(const Report& report) {
  struct Need {
    std::string function;
    std::pair<std::ptrdiff_t, std::ptrdiff_t> waiting_and_covering;
  };
  std::vector<Need> needs;
  for (const std::string& function : report.missing) {
    const auto waits = [&](const Row& row) { return waits_for(row, function); };
    const auto covers = [&](const Requirement& rule) {
      return std::ranges::count(rule.functions, function) > 0;
    };
    needs.push_back(
        {function, {std::ranges::count_if(report.rows, waits), std::ranges::count_if(contract(), covers)}});
  }
  std::ranges::stable_sort(needs, std::greater(), &Need::waiting_and_covering);
  std::vector<std::string> texts;
  for (const auto& [function, counts] : needs) {
    const std::ptrdiff_t waiting = counts.first;
    texts.push_back(waiting == 0   ? function
                    : waiting == 1 ? function + " (1 requirement waits for it)"
                                   : fmt::format("{} ({} requirements wait for it)", function, waiting));
  }
  return texts;
}

}  // namespace accord::check
