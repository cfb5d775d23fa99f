#include <fmt/format.h>

#include <cmath>

#include <nlohmann/json.hpp>

#include "runner/formats.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportFormat = 1;
constexpr std::size_t kMaxReportBytes = 256 << 20;
constexpr int kMaxReportDepth = 32;

double rounded_seconds(double seconds) { return std::round(seconds * 1000) / 1000; }

Json result_json(const Result& result) {
  Json json = {{"interface", name_of(result.interface)},
               {"level", name_of(result.level)},
               {"verdict", name_of(result.verdict)},
               {"applies", result.applies},
               {"seconds", rounded_seconds(result.seconds)}};
  const auto add = [&](const char* key, const auto& value) {
    if (!value.empty()) json[key] = value;
  };
  add("variant", result.variant);
  add("profile", result.profile);
  add("schedule", result.schedule);
  add("messages", result.messages);
  add("notes", result.notes);
  add("waiver", result.waiver);
  add("output", result.output);
  add("rerun", result.rerun);
  return json;
}

template <class Enum>
Enum read_word(const Json& json, const char* key, const std::vector<std::string>& names) {
  return static_cast<Enum>(support::choose_word(key, json.at(key).get<std::string>(), names));
}

Result read_result(const Json& json) {
  Result result;
  result.interface = read_word<Interface>(json, "interface", kInterfaceNames);
  result.level = read_word<Level>(json, "level", kLevelNames);
  result.verdict = read_word<Verdict>(json, "verdict", kVerdictNames);
  const auto take = [&](const char* key, auto& value) { value = json.value(key, value); };
  take("applies", result.applies);
  take("seconds", result.seconds);
  take("variant", result.variant);
  take("profile", result.profile);
  take("schedule", result.schedule);
  take("messages", result.messages);
  take("notes", result.notes);
  take("waiver", result.waiver);
  take("output", result.output);
  take("rerun", result.rerun);
  return result;
}

Row read_row(const Json& json) {
  Row row{json.at("id"),
          json.value("topic", ""),
          read_word<Level>(json, "level", kLevelNames),
          json.value("statement", ""),
          json.value("impact", ""),
          {}};
  for (const Json& result : json.at("results")) row.results.push_back(read_result(result));
  if (row.results.empty()) throw support::InputError(support::printable(row.id) + " has no results");
  return row;
}

Report read_report(const Json& json) {
  if (const int format = json.at("format"); format != kReportFormat) {
    throw support::InputError(
        fmt::format("it has format {}, and this release reads format {}", format, kReportFormat));
  }
  Report report;
  for (const Json& row : json.at("requirements")) report.rows.push_back(read_row(row));
  const Json& backend = json.at("backend");
  backend.at("label").get_to(report.label);
  backend.at("library").get_to(report.library);
  backend.at("version").get_to(report.backend_version);
  backend.at("device_name").get_to(report.device_name);
  backend.at("device").get_to(report.device);
  const Json& run = json.at("run");
  run.at("accord").get_to(report.tool_version);
  run.at("seed").get_to(report.seed);
  run.at("strict").get_to(report.strict);
  run.at("full").get_to(report.full);
  run.at("mock").get_to(report.mock);
  run.at("only").get_to(report.only);
  run.at("interrupted").get_to(report.interrupted);
  run.at("seconds").get_to(report.seconds);
  json.at("problems").get_to(report.problems);
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    if (json.at("interfaces").at(kInterfaceNames[i]) != name_of(Standing::not_offered)) {
      report.offered.push_back(static_cast<Interface>(i));
    }
  }
  return report;
}

}  // namespace

std::string as_json(const Report& report) {
  Json json = {{"format", kReportFormat},
               {"conformant", report.standing() == Standing::conformant},
               {"backend",
                {{"label", report.label},
                 {"library", report.library},
                 {"version", report.backend_version},
                 {"device", report.device},
                 {"device_name", report.device_name}}},
               {"run",
                {{"accord", report.tool_version},
                 {"seed", report.seed},
                 {"strict", report.strict},
                 {"full", report.full},
                 {"mock", report.mock},
                 {"only", report.only},
                 {"interrupted", report.interrupted},
                 {"seconds", rounded_seconds(report.seconds)}}}};
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    json["interfaces"][kInterfaceNames[i]] = name_of(report.standing(static_cast<Interface>(i)));
  }
  json["problems"] = report.problems;
  json["requirements"] = Json::array();
  for (const Row& row : report.rows) {
    Json results = Json::array();
    for (const Result& result : row.results) results.push_back(result_json(result));
    json["requirements"].push_back({{"id", row.id},
                                    {"level", name_of(row.level)},
                                    {"verdict", name_of(row.worst().verdict)},
                                    {"topic", row.topic},
                                    {"statement", row.statement},
                                    {"impact", row.impact},
                                    {"results", results}});
  }
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Report load_report(const std::string& path) {
  const std::string text = support::read_text_file(path, kMaxReportBytes);
  try {
    return read_report(Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kMaxReportDepth)
        throw support::InputError(fmt::format("it is nested deeper than {}", kMaxReportDepth));
      return true;
    }));
  } catch (const std::exception& error) {
    throw support::InputError(
        support::printable(fmt::format("{} is not a report of accord-check: {}", path, error.what())));
  }
}

}  // namespace accord::check
