#include "config/calls.hpp"

#include <algorithm>
#include <stdexcept>

namespace accord::mock {
namespace {

// Never destroyed, since programs make calls from their own exit handlers.
const CallTable& joined_table() {
  static const CallTable& joined = *[] {
    auto* all = new CallTable;
    for (const CallTable& table : front_end_tables()) {
      std::ranges::copy(table.calls, std::back_inserter(all->calls));
      std::ranges::copy(table.command_failures, std::back_inserter(all->command_failures));
    }
    if (all->calls.size() > kMaxCalls)
      throw std::logic_error("the front ends have more calls than kMaxCalls");
    return all;
  }();
  return joined;
}

}  // namespace

const std::vector<Call>& all_calls() { return joined_table().calls; }

const std::vector<ErrorCode>& all_command_failures() { return joined_table().command_failures; }

std::size_t call_index(std::string_view name) {
  const std::vector<Call>& calls = all_calls();
  return std::ranges::find(calls, name, &Call::name) - calls.begin();
}

}  // namespace accord::mock
