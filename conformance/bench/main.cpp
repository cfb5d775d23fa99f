// accord-bench: the speed of backends, side by side.
#include <fmt/format.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>

#include "replay.hpp"
#include "report.hpp"
#include "session.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/options.hpp"
#include "support/text.hpp"
#include "timed_backend.hpp"

namespace accord::bench {
namespace {

struct Options {
  std::vector<std::string> backends;
  std::vector<std::string> only;
  std::vector<std::string> recordings;
  std::string json;
  std::string plot;
  bool list = false;
  int device = 0;
  int products = kStandardProducts;
  std::uint32_t seed = 1;
  double timeout = 300;
  Method method;
};

// CLI11 alone would read a leading 0 as octal, and find "nan" within any range.
void add_integer(CLI::App& app, const char* flag, auto& value, std::uint64_t least, std::uint64_t most,
                 const char* help) {
  app.add_option(flag, value, help)->type_name("N")->transform([=](const std::string& text) {
    return std::to_string(support::parse_integer(flag, text, least, most));
  });
}

void add_seconds(CLI::App& app, const char* flag, double& value, double least, double most,
                 const char* help) {
  app.add_option(flag, value, help)->type_name("S")->transform([=](const std::string& text) {
    const double seconds = support::parse_seconds(flag, text);
    if (seconds < least || seconds > most)
      throw support::InputError(fmt::format("{} takes {} to {} seconds", flag, least, most));
    return fmt::format("{}", seconds);
  });
}

void describe_options(CLI::App& app, Options& options) {
  app.option_defaults()->always_capture_default();
  app.add_option("--backend", options.backends,
                 "A library's path, or a backend name of libaccord. Repeat it to compare: each ratio is the "
                 "first backend's speed over that of the fastest other")
      ->type_name("PATH|NAME")
      ->default_str("");
  app.add_option("--only", options.only,
                 "Only these groups, or workloads that match, such as 'cold/13*'. The groups grid and pw run "
                 "only when named")
      ->type_name("PATTERN")
      ->default_str("");
  app.add_option("--replay", options.recordings,
                 "Time these files of accord-record, and only what --only adds")
      ->type_name("FILE")
      ->default_str("");
  app.add_flag("--list", options.list, "List the workloads and stop");
  app.add_option("--json", options.json, "Write the results as JSON")->type_name("FILE");
  app.add_option("--plot", options.plot, "Write the ratios as an SVG plot")->type_name("FILE");
  add_integer(app, "--device", options.device, 0, 1023, "The device of each backend");
  add_integer(app, "--products", options.products, 16, 300000,
              "Products in a stack; other sizes scale with it");
  add_integer(app, "--seed", options.seed, 0, UINT32_MAX, "Chooses the random shapes");
  add_integer(app, "--rounds", options.method.rounds, 1, 1000, "Each figure is the median of this many");
  add_seconds(app, "--warm-up", options.method.warm_up_seconds, 0, 3600,
              "Seconds of launches before a kernel is timed");
  add_seconds(app, "--timeout", options.timeout, 0.1, 86400, "Seconds that a backend may take for one step");
  app.set_version_flag("--version", ACCORD_VERSION);
  app.footer(
      "Exit status: 0 measured; 1 the first backend failed on a workload; 2 bad usage, or a file that\n"
      "cannot be written.");
}

std::vector<Row> selected_rows(const Options& options) {
  std::vector<Row> rows = all_rows(options.products, options.seed);
  const auto matches = [](const std::string& pattern, const Row& row) {
    return support::same_name(pattern, row.group) ||
           fnmatch(pattern.c_str(), row.id().c_str(), FNM_CASEFOLD) == 0;
  };
  for (const std::string& pattern : options.only) {
    if (std::none_of(rows.begin(), rows.end(), [&](const Row& row) { return matches(pattern, row); })) {
      throw support::InputError(fmt::format("no workload matches \"{}\"; --list shows them", pattern));
    }
  }
  std::erase_if(rows, [&](const Row& row) {
    if (options.only.empty()) return !options.recordings.empty() || (row.is_optional() && !options.list);
    return std::none_of(options.only.begin(), options.only.end(),
                        [&](const std::string& pattern) { return matches(pattern, row); });
  });
  for (const std::string& path : options.recordings) rows.push_back(replay_row(path));
  return rows;
}

void print_failure(const std::exception& error) {
  support::print_error(fmt::format("accord-bench: {}\n", support::one_line(error.what())));
}

// One unwritable file does not cost the other.
bool save(const std::string& path, std::string (*format)(const Results&), const Results& results) {
  try {
    if (!path.empty()) support::write_file(path, format(results));
    return true;
  } catch (const support::InputError& error) {
    print_failure(error);
    return false;
  }
}

int run_benchmark(const Options& options, const std::string& command) {
  const std::vector<Row> rows = selected_rows(options);
  if (options.list) {
    for (const Row& row : rows) support::print_result(row.id() + "\n");
    return 0;
  }
  if (options.backends.empty())
    throw support::InputError("--backend is required; accord-info lists the names");
  if (!options.plot.empty() && options.backends.size() < 2)
    throw support::InputError("--plot shows ratios, which need a second --backend");
  std::vector<support::FileOption> inputs;
  for (const std::string& backend : options.backends) {
    if (is_library_path(backend)) inputs.push_back({"--backend", backend});
  }
  for (const std::string& path : options.recordings) inputs.push_back({"--replay", path});
  support::require_report_files({{"--json", options.json}, {"--plot", options.plot}}, inputs);
  // With files to write, the table is only a view of the progress.
  const bool table_only = options.json.empty() && options.plot.empty();
  const auto print = table_only ? support::print_result : support::print_output;
  if (!table_only) std::signal(SIGPIPE, SIG_IGN);

  Results results{command, {}, {}};
  std::vector<WorkerSetup> setups;
  for (const std::string& backend : options.backends) {
    setups.push_back({backend, options.device, options.timeout});
    results.backends.push_back(support::one_line(std::filesystem::path(backend).stem().string()));
  }
  Session session(setups, rows, options.method);
  print(table_head(results));
  bool failed = false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    results.lines.push_back(rows[row].kind == Kind::replay
                                ? measure_replay(rows[row], setups, options.method.rounds)
                                : session.measure(row));
    failed = failed || !results.lines.back().cells.front().failure.empty();
    print(table_line(results, results.lines.back()));
  }
  const bool json = save(options.json, json_report, results);
  const bool plot = save(options.plot, ratio_plot, results);
  print(table_foot(results));
  return !json || !plot ? 2 : failed ? 1 : 0;
}

}  // namespace
}  // namespace accord::bench

int main(int argc, char** argv) {
  CLI::App app("Measures backends of CP2K's accelerator interfaces side by side, and checks their results.",
               "accord-bench");
  accord::bench::Options options;
  accord::bench::describe_options(app, options);
  try {
    accord::support::refuse_empty_values({argv, argv + argc});
    app.parse(argc, argv);
    return accord::bench::run_benchmark(options, accord::support::shell_command({argv, argv + argc}));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const accord::support::InputError& error) {
    accord::bench::print_failure(error);
    return 2;
  }
}
