#include "launcher/run.hpp"

#include <algorithm>
#include <filesystem>

#include "config/scenario.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace accord::mock {
namespace {

// For helpers that end just after their program, such as a pool of workers.
constexpr double kLingerSeconds = 2;

// Finds any of some texts in output of any length.
class OutputSearch {
 public:
  explicit OutputSearch(const std::vector<std::string>& texts) : texts_(texts) {}

  void add(std::string_view piece) {
    recent_ += piece;
    std::size_t longest = 0;
    for (const std::string& text : texts_) {
      if (found_.empty() && recent_.find(text) != std::string::npos) found_ = text;
      longest = std::max(longest, text.size());
    }
    recent_.erase(0, recent_.size() - std::min(recent_.size(), longest));
  }

  const std::string& found() const { return found_; }

 private:
  const std::vector<std::string>& texts_;
  std::string recent_, found_;
};

// libaccord runs as it ships, but for what would make two runs differ: a cache hit, and a compiler in the
// background. A release without annotations needs the tidy exit, or its own objects would be leaks.
void choose_library_settings(support::Invocation& command) {
  const auto unless_set = [&command](const char* name, const char* value) {
    const char* given = std::getenv(name);
    if (given == nullptr || *given == '\0') command.environment[name] = value;
  };
  unless_set("ACCORD_CACHE", "off");
  unless_set("ACCORD_TIDY_EXIT", "1");
  // A plain library compiles in the call.
  const char* plain = std::getenv("ACCORD_PLAIN");
  if (plain == nullptr || std::string_view(plain) != "1") unless_set("ACCORD_SPECIALIZE", "never");
}

}  // namespace

Run run_on_mock(const Request& request) {
  const std::string driver = support::in_library_folder(ACCORD_MOCK_DRIVER);
  if (!std::filesystem::exists(driver)) throw support::InputError("the mock's driver is missing: " + driver);
  const support::TemporaryFolder folder;
  const auto put = [&folder](const char* name, const std::string& content) {
    support::write_file(folder.file(name), content);
  };
  put(kRosterFile, std::string(sizeof(Roster), '\0'));
  put("mock.icd", driver + "\n");
  put(kScenarioFile, scenario_text(request.settings));
  if (!request.trace_file.empty()) put(kTraceSwitch, "");
  if (request.survey) put(kSurveySwitch, "");
  if (request.verbose) put(kVerboseSwitch, "");

  const std::string& path = folder.path();
  OutputSearch search(request.wrong_outputs);
  support::Invocation command{.words = request.command,
                              .capture = request.capture,
                              .timeout_seconds = request.timeout,
                              .linger_seconds = kLingerSeconds,
                              .on_output = [&search](std::string_view piece) { search.add(piece); }};
  // The loader must see the mock alone, and must not make calls of its own to sort platforms.
  command.environment = {{kRunVariable, path},
                         {"OCL_ICD_VENDORS", path + "/"},
                         {"OCL_ICD_FILENAMES", std::nullopt},
                         {"OCL_ICD_DEFAULT_PLATFORM", std::nullopt},
                         {"OCL_ICD_PLATFORM_SORT", "none"},
                         {"POCL_DEVICES", "basic"}};
  choose_library_settings(command);
  support::Outcome outcome = support::run(command);
  return {read_evidence(path), std::move(outcome), search.found()};
}

}  // namespace accord::mock
