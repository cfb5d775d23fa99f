#include "runner/waivers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/config.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

const Requirement& waived_requirement(const support::Config& id) {
  const std::string text = id.text();
  try {
    return find_requirement(text);
  } catch (const support::InputError& error) {
    id.fail(error.what());
  }
}

}  // namespace

bool Waivers::Waiver::covers(Interface interface) const {
  return interfaces.empty() || std::count(interfaces.begin(), interfaces.end(), interface) > 0;
}

Waivers::Waivers(const std::string& path) {
  const support::Config file = support::Config::load(path);
  file.allow_keys({"format", "waiver"});
  if (const auto format = file.find("format")) format->integer(1, 1);
  const std::optional<support::Config> list = file.find("waiver");
  for (const support::Config& table : list ? list->items() : std::vector<support::Config>()) {
    table.allow_keys({"id", "interface", "reason"});
    const support::Config id = table.at("id");
    const Requirement& requirement = waived_requirement(id);
    Waiver waiver{requirement.id, {}, std::string(support::trim(table.at("reason").text())), table.place()};
    if (waiver.reason.empty()) table.at("reason").fail("a waiver needs a reason");
    const std::optional<support::Config> interfaces = table.find("interface");
    for (const support::Config& item : interfaces ? interfaces->items() : std::vector<support::Config>()) {
      const auto interface = static_cast<Interface>(item.choice("interface", kInterfaceNames));
      if (std::count(requirement.interfaces.begin(), requirement.interfaces.end(), interface) == 0) {
        item.fail(fmt::format("{} is not a requirement of {}", requirement.id, name_of(interface)));
      }
      waiver.interfaces.push_back(interface);
    }
    waivers_.push_back(std::move(waiver));
  }
}

std::vector<std::string> Waivers::apply(Row& row) const {
  std::vector<std::string> problems;
  for (const Waiver& waiver : waivers_) {
    if (waiver.id != row.id) continue;
    bool passed = false;
    bool needed = false;
    for (Result& result : row.results) {
      if (!waiver.covers(result.interface)) continue;
      passed = passed || result.verdict == Verdict::pass;
      if (!result.needs_attention() && result.verdict != Verdict::waived) continue;
      needed = true;
      // A waiver excuses the backend, not a run that did not see what the backend did.
      if (result.evidence_lost) continue;
      result.verdict = Verdict::waived;
      result.waiver = waiver.reason;
    }
    if (passed && !needed) {
      problems.push_back(fmt::format("{}: the waiver of {} is stale, since the check passes; remove it",
                                     waiver.place, row.id));
    }
  }
  return problems;
}

}  // namespace accord::check
