// accord-record: the calls that a program makes to its backend, as a file.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <set>

#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/options.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "trace.hpp"

namespace accord::record {
namespace {

using support::InputError;

constexpr int kUsageError = 2;
// What accord-check reads.
constexpr std::size_t kMostBytes = (1 << 30) - 100;

support::Outcome run_recorded(const std::vector<std::string>& command, const std::string& folder) {
  const std::string recorder = support::in_library_folder(ACCORD_RECORDER);
  if (recorder.find_first_of(" :") != std::string::npos)
    throw InputError("LD_PRELOAD cannot name a path with a space or a colon: " + recorder);
  // Behind the others, since a sanitizer's library has to be the first.
  const char* others = std::getenv("LD_PRELOAD");
  const std::string preload = others != nullptr ? fmt::format("{}:{}", others, recorder) : recorder;
  return support::run({.words = command,
                       .environment = {{"LD_PRELOAD", preload}, {kFolderVariable, folder}},
                       .capture = false});
}

void save(const std::string& trace, const std::string& path) {
  std::string calls = support::read_file(trace, kMostBytes);
  // A process that is killed may leave half a line, for a call that it had not made yet.
  calls.erase(calls.rfind('\n') + 1);
  const auto count = std::ranges::count(calls, '\n');
  support::write_file(path, fmt::format("accord-recording 1\n{}end {}\n", calls, count));
  support::print_error(fmt::format("accord-record: {} calls are in {}\n", count, support::one_line(path)));
}

int record(const std::vector<std::string>& command, const std::string& output) {
  support::require_report_files({{"-o", output}}, {{"the command", command.front()}});
  support::catch_signals();
  const support::TemporaryFolder temporary;
  const std::string folder = temporary.file("traces");
  std::filesystem::create_directory(folder);
  const support::Outcome outcome = run_recorded(command, folder);
  if (!std::filesystem::exists(folder))
    throw InputError("calls were lost, so there is no recording; is TMPDIR full?");
  const std::set<std::filesystem::path> traces(std::filesystem::directory_iterator(folder), {});
  if (traces.empty()) {
    throw InputError(fmt::format(
        "the command ended with {}, and made no call to a backend in a shared library that it is linked to",
        outcome.cause()));
  }
  int number = 0;
  for (const std::filesystem::path& trace : traces)
    save(trace, ++number == 1 ? output : fmt::format("{}.{}", output, number));
  return outcome.exit_code;
}

}  // namespace
}  // namespace accord::record

int main(int argc, char** argv) {
  CLI::App app("Records a program's calls to its backend, for --replay of accord-check and accord-bench.",
               "accord-record");
  std::string output;
  std::vector<std::string> command;
  app.add_option("-o,--output", output, "The recording. Further processes get FILE.2, FILE.3 and so on")
      ->required()
      ->type_name("FILE");
  app.add_option("command", command, "The program and its arguments, after --")->required()->type_name("");
  app.positionals_at_end();
  app.set_version_flag("--version", "accord-record " ACCORD_VERSION);
  app.footer("Exit status: the command's, or 2 for bad usage or if there is no recording.");
  try {
    // CLI11 would read a word in brackets as a list.
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    accord::support::refuse_empty_values({argv, dashes});
    app.parse(argc, argv);
    if (dashes != argv + argc && dashes + 1 != argv + argc) command.assign(dashes + 1, argv + argc);
    return accord::record::record(command, output);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : accord::record::kUsageError;
  } catch (const std::exception& error) {
    accord::support::print_error(
        fmt::format("accord-record: {}\n", accord::support::printable(error.what())));
    return accord::record::kUsageError;
  }
}
