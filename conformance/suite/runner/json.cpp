// A report as JSON. Each key of the format is named once, in a describe() that both writing and reading
// follow.
#include "support/json.hpp"

#include <fmt/format.h>

#include <cmath>

#include <nlohmann/json.hpp>

#include "runner/formats.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportFormat = 1;
constexpr std::size_t kMaxReportBytes = 256 << 20;

// nlohmann's own macros for this know neither an order of keys, nor keys that are left out when empty.
struct JsonWriter {
  Json& json;

  void key(const char* name, const auto& value) { json[name] = value; }
  void key(const char* name, double seconds) { json[name] = std::round(seconds * 1000) / 1000; }
  void word(const char* name, auto value, const std::vector<std::string>&) { json[name] = name_of(value); }
  template <class Value>
  void unless_empty(const char* name, const Value& value) {
    if (value != Value()) json[name] = value;
  }
  void derived(const char* name, const auto& compute) { json[name] = compute(); }
  static bool lacks(const char* /*name*/) { return false; }
  JsonWriter object(const char* name) { return {json[name]}; }
  void list(const char* name, auto& items) {
    Json& array = json[name] = Json::array();
    for (auto& item : items) describe(JsonWriter{array.emplace_back()}, item);
  }
};

struct JsonReader {
  const Json& json;

  void key(const char* name, auto& value) { json.at(name).get_to(value); }
  template <class Enum>
  void word(const char* name, Enum& value, const std::vector<std::string>& names) {
    value = static_cast<Enum>(support::choose_word(name, json.at(name).get<std::string>(), names));
  }
  void unless_empty(const char* name, auto& value) {
    if (json.contains(name)) key(name, value);
  }
  void derived(const char*, const auto&) {}
  bool lacks(const char* name) const { return !json.contains(name); }
  JsonReader object(const char* name) { return {json.at(name)}; }
  void list(const char* name, auto& items) {
    for (const Json& item : json.at(name).get_ref<const Json::array_t&>())
      describe(JsonReader{item}, items.emplace_back());
  }
};

void describe(auto io, Result& result) {
  io.word("interface", result.interface, kInterfaceNames);
  io.word("level", result.level, kLevelNames);
  io.word("verdict", result.verdict, kVerdictNames);
  io.key("applies", result.applies);
  io.key("seconds", result.seconds);
  io.unless_empty("evidence_lost", result.evidence_lost);
  io.unless_empty("variant", result.variant);
  io.unless_empty("profile", result.profile);
  io.unless_empty("schedule", result.schedule);
  io.unless_empty("messages", result.messages);
  io.unless_empty("notes", result.notes);
  io.unless_empty("rounds", result.rounds);
  io.unless_empty("waiver", result.waiver);
  io.unless_empty("output", result.output);
  io.unless_empty("rerun", result.rerun);
}

void describe(auto io, Row& row) {
  io.key("id", row.id);
  io.word("level", row.level, kLevelNames);
  io.derived("verdict", [&] { return name_of(row.worst().verdict); });
  io.key("topic", row.topic);
  io.key("statement", row.statement);
  io.key("impact", row.impact);
  io.list("results", row.results);
  if (row.results.empty()) throw support::InputError(row.id + " has no results");
}

void describe(auto io, Report& report) {
  int format = kReportFormat;
  io.key("format", format);
  if (format != kReportFormat) {
    throw support::InputError(
        fmt::format("it has format {}, and this release reads format {}", format, kReportFormat));
  }
  io.derived("conformant", [&] { return report.standing() == Standing::conformant; });
  io.derived("waivers", [&] { return report.waived().size(); });
  io.derived("standing", [&] { return report.standing_text(); });

  auto backend = io.object("backend");
  backend.key("label", report.label);
  backend.key("library", report.library);
  backend.key("version", report.backend_version);
  backend.key("device", report.device);
  backend.key("device_name", report.device_name);
  backend.unless_empty("driver", report.driver);
  backend.unless_empty("missing", report.missing);

  auto run = io.object("run");
  run.key("accord", report.tool_version);
  run.key("seed", report.seed);
  run.key("strict", report.strict);
  run.key("full", report.full);
  run.unless_empty("quick", report.quick);
  run.unless_empty("soak", report.soak_minutes);
  run.unless_empty("replay", report.recording);
  run.key("mock", report.mock);
  run.key("only", report.only);
  run.key("interrupted", report.interrupted);
  run.unless_empty("stopped_early", report.stopped_early);
  run.key("seconds", report.seconds);

  auto interfaces = io.object("interfaces");
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    const auto interface = static_cast<Interface>(i);
    if (is_add_on(interface) && interfaces.lacks(kInterfaceNames[i].c_str()))
      report.unknown.push_back(interface);
    if (!report.knows(interface)) continue;
    Standing standing = report.standing(interface);
    interfaces.word(kInterfaceNames[i].c_str(), standing, kStandingNames);
    if (standing != Standing::not_offered && !report.offers(interface)) report.offered.push_back(interface);
  }
  io.key("problems", report.problems);
  io.list("requirements", report.rows);
}

}  // namespace

std::string as_json(const Report& report) {
  Json json;
  Report described = report;
  describe(JsonWriter{json}, described);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Report load_report(const std::string& path) {
  const std::string text = support::read_json_text(path, {.bytes = kMaxReportBytes});
  try {
    Report report;
    describe(JsonReader{Json::parse(text)}, report);
    return report;
  } catch (const std::exception& error) {
    throw support::InputError(
        support::one_line(fmt::format("{} is not a report of accord-check: {}", path, error.what())));
  }
}

}  // namespace accord::check
