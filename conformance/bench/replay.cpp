#include "replay.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace accord::bench {
namespace {

// The calls of the two runtimes are replayed apart, and their times add up.
Cell replay_on(const WorkerSetup& setup, const std::string& recording, int rounds) {
  const support::TemporaryFolder folder;
  const support::Outcome outcome = support::run(
      {{support::beside_program("accord-check"), "--quiet", "--backend=" + setup.backend,
        fmt::format("--device={}", setup.device), fmt::format("--timeout={}", setup.timeout_seconds),
        "--replay=" + recording, fmt::format("--rounds={}", rounds), "--reproducers", folder.path(), "--json",
        folder.file("report.json")}});
  if (!std::filesystem::exists(folder.file("report.json"))) {
    const std::string_view message = support::trim(outcome.output);
    throw support::InputError(message.empty() ? "accord-check ended with " + outcome.cause()
                                              : std::string(message));
  }
  Cell cell{std::vector<double>(rounds), ""};
  const auto report = nlohmann::json::parse(support::read_json_text(folder.file("report.json")));
  bool timed = false;
  for (const nlohmann::json& result : report.at("requirements").at(0).at("results")) {
    if (!result.at("applies").get<bool>()) continue;
    if (result.at("verdict") != "pass")
      return {{}, support::one_line(result.at("messages").at(0).get<std::string>())};
    // It would have done less work than the others.
    for (const nlohmann::json& note : result.value("notes", nlohmann::json::array())) {
      if (note.get<std::string>().starts_with("declined")) return {{}, note.get<std::string>()};
    }
    for (int round = 0; round < rounds; ++round)
      cell.seconds[round] += result.at("rounds").at(round).get<double>();
    timed = true;
  }
  return timed ? cell : Cell{{}, "it offers no interface that the recording uses"};
}

}  // namespace

Row replay_row(const std::string& path) {
  return {.group = "replay",
          .name = support::one_line(std::filesystem::path(path).filename().string()),
          .kind = Kind::replay,
          .recording = path};
}

Line measure_replay(const Row& row, const std::vector<WorkerSetup>& setups, int rounds) {
  Line line{row, {}};
  for (const WorkerSetup& setup : setups) line.cells.push_back(replay_on(setup, row.recording, rounds));
  return line;
}

}  // namespace accord::bench
