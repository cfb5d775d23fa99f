#include "checkers/survey.hpp"

#include <fmt/format.h>

#include "core/schedule.hpp"

namespace accord::mock {

void Survey::accepted(Command& command) {
  if (!command.queue || settings_.schedule != Schedule::random || effect_delay(settings_, command) == 0)
    return;
  journal_.survey({.id = kDelayRecord,
                   .message = fmt::format("{}:{}", command.queue->id, command.number),
                   .steps = {{"late", command.name(), command.call, current_site()->frames()}}});
}

void Survey::called(std::size_t call) {
  const CallSite* site = current_site();
  if (all_calls()[call].failures.empty() || !known_.emplace(call, site).second) return;
  journal_.survey({.id = kCallRecord,
                   .message = fmt::format("{}:nth={}", all_calls()[call].name, journal_.ledger().calls[call]),
                   .steps = {{"fails", "first", all_calls()[call].name, site->frames()}}});
}

}  // namespace accord::mock
