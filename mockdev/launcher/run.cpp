#include "launcher/run.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "config/scenario.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

namespace fs = std::filesystem;

std::string bytes_in(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

// Not write_file: these need no atomic replacement, and a run should start quickly.
void put_in(const support::TemporaryFolder& folder, const char* name, const std::string& content) {
  if (!(std::ofstream(folder.file(name)) << content << std::flush)) {
    throw support::InputError("cannot write " + folder.file(name));
  }
}

std::vector<Process> processes_in(const std::string& folder) {
  std::vector<fs::path> ledgers;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".ledger") ledgers.push_back(entry.path());
  }
  std::sort(ledgers.begin(), ledgers.end());
  std::vector<Process> processes;
  for (fs::path& path : ledgers) {
    const std::string bytes = bytes_in(path);
    // A process that was killed while it made the file had done nothing yet.
    if (bytes.size() != sizeof(Ledger)) continue;
    Process& process = processes.emplace_back();
    process.ledger = std::make_unique<Ledger>();
    Ledger& ledger = *process.ledger;
    std::memcpy(&ledger, bytes.data(), sizeof ledger);
    process.findings = decode_findings(bytes_in(path.replace_extension(".findings")));
    process.survey = decode_findings(bytes_in(path.replace_extension(".survey")));
    process.trace = bytes_in(path.replace_extension(".trace"));
    process.trace.resize(std::min<size_t>(process.trace.size(), ledger.trace_saved));
    process.trace.append(ledger.trace.data(), std::min<size_t>(ledger.trace_buffered, ledger.trace.size()));
  }
  return processes;
}

}  // namespace

std::string Process::program() const {
  return support::printable(
      {ledger->program.data(), strnlen(ledger->program.data(), ledger->program.size())});
}

Run run_on_mock(const Request& request) {
  const std::string driver = support::in_library_folder(ACCORD_MOCK_DRIVER);
  if (!fs::exists(driver)) throw support::InputError("the mock's driver is missing: " + driver);
  const support::TemporaryFolder folder;
  put_in(folder, "mock.icd", driver + "\n");
  put_in(folder, kScenarioFile, scenario_text(request.settings));
  if (!request.trace_file.empty()) put_in(folder, kTraceSwitch, "");
  if (request.survey) put_in(folder, kSurveySwitch, "");
  if (request.verbose) put_in(folder, kVerboseSwitch, "");

  const std::string path = fs::absolute(folder.path());
  support::Invocation command{
      .words = request.command, .capture = request.capture, .timeout_seconds = request.timeout};
  // The loader must see the mock alone, and must not make calls of its own to sort platforms.
  command.environment = {{kRunVariable, path},
                         {"OCL_ICD_VENDORS", path + "/"},
                         {"OCL_ICD_FILENAMES", std::nullopt},
                         {"OCL_ICD_DEFAULT_PLATFORM", std::nullopt},
                         {"OCL_ICD_PLATFORM_SORT", "none"},
                         {"POCL_DEVICES", "basic"}};
  for (const char* setting : {"ACCORD_PLAIN", "ACCORD_TIDY_EXIT"}) {
    if (std::getenv(setting) == nullptr) command.environment[setting] = "1";
  }
  support::Outcome outcome = support::run(command);
  return {std::move(outcome), processes_in(folder.path())};
}

}  // namespace accord::mock
