#include "launcher/suppressions.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "support/text.hpp"

namespace accord::mock {
namespace {

bool fits_pattern(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

// A frame is "function (file:line)" or "function (module+offset)".
bool names_frame(const std::string& pattern, const std::string& frame) {
  const size_t open = frame.rfind(" (");
  const std::string place = frame.substr(open + 2, frame.size() - open - 3);
  return fits_pattern(pattern, frame.substr(0, open)) || fits_pattern(pattern, place) ||
         fits_pattern(pattern, place.substr(0, place.find_last_of(":+")));
}

}  // namespace

bool Suppression::covers(const Finding& finding) const {
  const auto occurs = [&finding](const std::string& pattern) {
    return std::any_of(finding.steps.begin(), finding.steps.end(), [&pattern](const Finding::Step& step) {
      return std::any_of(step.frames.begin(), step.frames.end(),
                         [&pattern](const std::string& frame) { return names_frame(pattern, frame); }) ||
             std::ranges::any_of(step.symbols,
                                 [&pattern](const std::string& name) { return fits_pattern(pattern, name); });
    });
  };
  return fits_pattern(id, finding.id) && level.value_or(finding.level) == finding.level &&
         std::all_of(where.begin(), where.end(), occurs);
}

std::vector<Suppression> read_suppressions(const support::Config& file) {
  file.allow_keys({"suppress"});
  std::vector<Suppression> suppressions;
  const std::optional<support::Config> entries = file.find("suppress");
  if (!entries) return suppressions;
  const std::vector<std::string> ids(kFindingIds.begin(), kFindingIds.end());
  for (const support::Config& entry : entries->items()) {
    entry.allow_keys({"id", "level", "where", "reason", "optional"});
    Suppression& made = suppressions.emplace_back();
    made.id = support::trim(entry.at("id").text());
    std::replace(made.id.begin(), made.id.end(), '_', '-');
    if (std::none_of(ids.begin(), ids.end(),
                     [&made](const std::string& id) { return fits_pattern(made.id, id); })) {
      entry.at("id").fail(support::unknown_word("finding", made.id, ids));
    }
    if (const auto level = entry.find("level")) {
      made.level = level->choice("level", {"warning", "error"}) == 0 ? Level::warning : Level::error;
    }
    if (const auto where = entry.find("where")) made.where = where->texts();
    for (std::string& pattern : made.where) pattern = std::string(support::trim(pattern));
    made.reason = support::trim(entry.at("reason").text());
    if (made.reason.empty()) entry.at("reason").fail("say why this finding is acceptable");
    if (const auto optional = entry.find("optional")) made.optional = optional->boolean();
    made.place = entry.place();
  }
  return suppressions;
}

}  // namespace accord::mock
