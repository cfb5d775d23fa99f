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

void Survey::called(const char* name, std::uint64_t nth) {
  if (!known_.emplace(name, current_site()).second) return;
  journal_.survey({.id = kCallRecord, .message = fmt::format("{}:nth={}", name, nth)});
}

void record_firing(Journal& journal, const FaultSpec& fault, const char* call) {
  static auto& recorded = *new std::set<std::string>;
  if (!recorded.insert(fault.text).second) return;
  journal.survey({.id = kFiringRecord,
                  .message = fault.text,
                  .steps = {{"fails", "by the fault", call, current_site()->frames()}}});
}

}  // namespace accord::mock
