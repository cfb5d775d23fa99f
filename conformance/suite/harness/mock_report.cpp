#include "harness/mock_report.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

#include "support/text.hpp"

namespace accord::check {
namespace {

constexpr int kMockFoundErrors = 3;

// Such a line would start the worker in a folder that is gone. The result has a rerun line in its place.
std::string without_replay_lines(const std::string& output) {
  std::vector<std::string> lines = support::split(output, '\n');
  std::erase_if(lines, [](const std::string& line) { return support::trim(line).starts_with("replay: "); });
  return support::join(lines, "\n");
}

}  // namespace

MockReport read_mock_report(const std::string& path, const support::Outcome& mock) {
  MockReport report{mock, {}, {}};
  report.worker.output = without_replay_lines(mock.output);
  try {
    const auto json = nlohmann::json::parse(std::ifstream(path));
    const int signal = json.at("command").at("signal");
    report.worker.exit_code = signal != 0 ? 128 + signal : json.at("command").at("exit_code").get<int>();
    report.worker.signal = signal;
    int expected_status = report.worker.exit_code;
    for (const auto& finding : json.at("findings")) {
      if (finding.at("level") != "error") continue;
      expected_status = kMockFoundErrors;
      const std::string id = finding.at("id");
      const std::string text =
          support::printable("the mock found " + id + ": " + finding.at("message").get<std::string>());
      if (id == "RECORD-INCOMPLETE") {
        report.lost = text;
      } else if (id != "DEVICE-NOT-USED" && id != "FAULT-NEVER-FIRED") {
        // Some checks rightly never reach the driver, and some end their process on a fault that they armed.
        report.errors.push_back(text);
      }
    }
    if (mock.exit_code != expected_status)
      report.lost = "accord-mock ended with " + mock.cause() + ", which its report does not explain";
  } catch (const nlohmann::json::exception&) {
    report.lost = "accord-mock ended with " + mock.cause() + ", and its report is missing or cut short";
  }
  return report;
}

}  // namespace accord::check
