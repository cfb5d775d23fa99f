// accord-bench: the speed of backends, side by side.
#include <fmt/format.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "report.hpp"
#include "session.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::bench {
namespace {

struct Options {
  std::vector<std::string> backends;
  std::vector<std::string> only;
  std::string json;
  std::string plot;
  bool list = false;
  int device = 0;
  int products = kStandardProducts;
  std::uint32_t seed = 1;
  double timeout = 300;
  Method method;
};

void describe_options(CLI::App& app, Options& options) {
  app.option_defaults()->always_capture_default();
  app.add_option("--backend", options.backends,
                 "A library's path, or a backend name of libaccord. Repeat it to compare: each ratio is the "
                 "first backend's speed over that of the fastest other")
      ->type_name("PATH|NAME")
      ->default_str("");
  app.add_option("--only", options.only, "Only these groups, or workloads that match, such as 'cold/13*'")
      ->type_name("PATTERN")
      ->default_str("");
  app.add_flag("--list", options.list, "List the workloads and stop");
  app.add_option("--json", options.json, "Write the results as JSON")->type_name("FILE");
  app.add_option("--plot", options.plot, "Write the ratios as an SVG plot")->type_name("FILE");
  app.add_option("--device", options.device, "The device of each backend")->check(CLI::Range(0, 1023));
  app.add_option("--products", options.products, "Products in a stack; other sizes scale with it")
      ->check(CLI::Range(16, 300000));
  app.add_option("--seed", options.seed, "Chooses the random shapes");
  app.add_option("--rounds", options.method.rounds, "Each figure is the median of this many")
      ->check(CLI::Range(1, 1000));
  app.add_option("--warm-up", options.method.warm_up_seconds, "Seconds of launches before a kernel is timed")
      ->check(CLI::Range(0.0, 3600.0));
  app.add_option("--timeout", options.timeout, "Seconds that a backend may take for one step")
      ->check(CLI::Range(0.1, 86400.0));
  app.set_version_flag("--version", ACCORD_VERSION);
  app.footer("Exits with 1 if the first backend failed on a workload, and with 2 for bad usage.");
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
    return !options.only.empty() &&
           std::none_of(options.only.begin(), options.only.end(),
                        [&](const std::string& pattern) { return matches(pattern, row); });
  });
  return rows;
}

int run_benchmark(const Options& options, const std::string& command) {
  const std::vector<Row> rows = selected_rows(options);
  if (options.list) {
    for (const Row& row : rows) fmt::print("{}\n", row.id());
    return 0;
  }
  if (options.backends.empty())
    throw support::InputError("--backend is required; accord-info lists the names");
  if (!options.plot.empty() && options.backends.size() < 2)
    throw support::InputError("--plot shows ratios, which need a second --backend");
  if (!options.json.empty()) support::require_writable(options.json);
  if (!options.plot.empty()) support::require_writable(options.plot);

  Results results{command, {}, {}};
  std::vector<WorkerSetup> setups;
  for (const std::string& backend : options.backends) {
    setups.push_back({backend, options.device, options.timeout});
    results.backends.push_back(support::printable(std::filesystem::path(backend).stem().string()));
  }
  Session session(setups, rows, options.method);
  fmt::print("{}", table_head(results));
  bool failed = false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    results.lines.push_back(session.measure(row));
    failed = failed || !results.lines.back().cells.front().failure.empty();
    fmt::print("{}", table_line(results, results.lines.back()));
    std::fflush(stdout);
  }
  fmt::print("{}", table_foot(results));
  if (!options.json.empty()) support::write_file(options.json, json_report(results));
  if (!options.plot.empty()) support::write_file(options.plot, ratio_plot(results));
  return failed ? 1 : 0;
}

}  // namespace
}  // namespace accord::bench

int main(int argc, char** argv) {
  CLI::App app("Measures backends of CP2K's accelerator interfaces side by side, and checks their results.",
               "accord-bench");
  accord::bench::Options options;
  accord::bench::describe_options(app, options);
  try {
    app.parse(argc, argv);
    return accord::bench::run_benchmark(options, accord::support::shell_command({argv, argv + argc}));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const accord::support::InputError& error) {
    fmt::print(stderr, "accord-bench: {}\n", accord::support::printable(error.what()));
    return 2;
  }
}
