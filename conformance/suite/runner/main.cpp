#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "harness/job.hpp"
#include "runner/explain.hpp"
#include "runner/formats.hpp"
#include "runner/rerun.hpp"
#include "runner/run.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/options.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

constexpr int kUsageError = 2;

constexpr const char* kExitHelp =
    "Exit status: 0 conformant; 1 not conformant; 2 bad usage, or a backend that cannot be used;\n"
    "4 nothing failed, but a required check that applies reached no verdict, or evidence was lost.";

// CLI11 would wrap a negative number round, and read a leading 0 as octal.
template <class Integer>
CLI::Option* add_integer(CLI::App& app, const char* flag, Integer& value, std::uint64_t least,
                         std::uint64_t most, const char* help) {
  const auto parse = [=, &value](const std::string& text) {
    value = static_cast<Integer>(support::parse_integer(flag, text, least, most));
  };
  return app.add_option_function<std::string>(flag, parse, help)->type_name("N");
}

double parse_timeout(const std::string& text) {
  const double seconds = support::parse_seconds("--timeout", text);
  if (seconds < 0.001 || seconds > 1e6) throw support::InputError("--timeout takes 0.001 to 1000000 seconds");
  return seconds;
}

CLI::Option* add_list(CLI::App& app, const char* flag, std::vector<std::string>& values, const char* type,
                      const std::string& help) {
  return app.add_option(flag, values, help)->delimiter(',')->allow_extra_args(false)->type_name(type);
}

// How much to run.
void add_modes(CLI::App& app, Options& options) {
  CLI::Option* full = app.add_flag("--full", options.full, "Every shape, size, order and mock setting");
  CLI::Option* quick =
      app.add_flag("--quick", options.quick, "A few seconds of the checks that catch most")->excludes(full);
  const auto soak = [&](const std::string& text) {
    options.soak_minutes = support::parse_number("--soak", text, 0.001, 1e5);
  };
  CLI::Option* soaks =
      app.add_option_function<std::string>("--soak", soak, "Run generated programs for this long")
          ->type_name("MINUTES")
          ->excludes(quick);
  CLI::Option* replay =
      app.add_option("--replay", options.recording, "Run this file of accord-record against the model")
          ->type_name("FILE")
          ->excludes(quick)
          ->excludes(soaks);
  add_integer(app, "--rounds", options.rounds, 1, 1000, "Then time it so often, for the JSON report")
      ->needs(replay);
}

void add_run_options(CLI::App& app, Options& options, std::vector<std::string>& required) {
  app.add_option("--backend", options.backend,
                 "A shared library, or a name from accord-info for the reference library on that driver "
                 "(default: the reference library)")
      ->type_name("PATH|NAME");
  add_integer(app, "--device", options.device, 0, 1 << 16, "The device number (default: 0)");
  add_list(app, "--require", required, "INTERFACES",
           "Fail unless these are offered: " + support::join(kInterfaceNames, ", "));
  add_list(
      app, "--only", options.only, "PATTERN",
      "Requirement ids with * for any text, interfaces or topics; a leading ! leaves them out. Topics: " +
          support::join(topic_names(), ", "));
  add_integer(app, "--seed", options.seed, 0, UINT64_MAX, "The seed of all random choices (default: 1)");
  app.add_option_function<std::string>(
         "--timeout", [&](const std::string& text) { options.timeout = parse_timeout(text); },
         "Seconds for one check; long checks get a multiple (default: 60)")
      ->type_name("S");
  add_modes(app, options);
  app.add_flag("--strict", options.strict, "Judge recommended requirements as required ones");
  app.add_flag("--fail-fast", options.fail_fast, "Stop at the first failure that counts");
  app.add_flag("--quiet", options.quiet, "Print only what needs attention, and the verdict");
  app.add_option("--waivers", options.waivers, "A TOML file of known failures, with reasons")
      ->type_name("FILE");
  CLI::Option* mock =
      app.add_flag("--mock", options.mock, "Run on the mock device, under each profile and schedule");
  add_list(app, "--profile", options.profiles, "NAME", "Only these profiles of the mock")->needs(mock);
  add_list(app, "--schedule", options.schedules, "NAME", "Only these schedules of the mock")->needs(mock);
  CLI::Option* jobs =
      add_integer(app, "--jobs", options.jobs, 1, 256,
                  "Checks that run at once, sharing the device (default: one for each core, up to 4)");
  app.add_flag("--in-process", options.in_process, "Run the checks in this process, for a debugger")
      ->excludes(mock)
      ->excludes(jobs);
  app.add_option("--label", options.label, "The backend's name in reports (default: its file name)")
      ->type_name("TEXT");
  app.add_option("--json", options.json, "Write the report as JSON")->type_name("FILE");
  app.add_option("--junit", options.junit, "Write the report as JUnit XML")->type_name("FILE");
  app.add_option("--html", options.html, "Write the report as one HTML page")->type_name("FILE");
  app.add_option("--reproducers", options.reproducer_folder,
                 "Where failing programs are written as C (default: .)")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("FOLDER");
}

void compare_reports(const std::vector<std::string>& paths, bool all_rows, const std::string& html) {
  for (const std::string& path : paths)
    support::require_report_files({{"--html", html}}, {{"a report", path}});
  std::vector<Report> reports(paths.size());
  std::transform(paths.begin(), paths.end(), reports.begin(), load_report);
  const Comparison comparison(reports, all_rows);
  if (!html.empty()) support::write_file(html, as_html(comparison));
  support::print_result(as_markdown(comparison));
}

int run_command_line(int argc, char** argv) {
  Options options;
  options.program = argv[0];
  std::vector<std::string> required;
  CLI::App app("Checks a backend of CP2K's offload runtime and DBCSR's ACC interface against the contract.",
               "accord-check");
  app.footer(kExitHelp);
  app.set_version_flag("--version", "accord-check " ACCORD_VERSION);
  add_run_options(app, options, required);
  std::string earlier;
  app.add_option("--rerun-failed", earlier,
                 "Only the requirements that failed or had no verdict in this JSON report, with its backend, "
                 "device, seed and mode unless those are given")
      ->type_name("REPORT");
  const CLI::Option* list =
      app.add_flag("--list")->description("List the requirements, or those that --only selects");
  std::string id;
  const CLI::Option* explain =
      app.add_option("--explain", id, "Show one requirement with its evidence")->type_name("ID");

  std::vector<std::string> reports;
  std::string comparison_html;
  CLI::App* compare =
      app.add_subcommand("compare", "Set JSON reports side by side, as a Markdown table")->footer("");
  compare->add_option("reports", reports, "Files written with --json")->required()->type_name("FILE");
  compare->add_option("--html", comparison_html, "Also write the table as one HTML page")->type_name("FILE");
  const CLI::Option* all_rows =
      compare->add_flag("--all")->description("Include the requirements that every backend passes");
  const CLI::App* print_contract =
      app.add_subcommand("contract", "Print the contract as Markdown")->footer("");

  support::refuse_empty_values({argv, argv + argc});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  for (const std::string& name : required) {
    options.required_interfaces.push_back(
        static_cast<Interface>(support::choose_word("interface", name, kInterfaceNames)));
  }

  if (!earlier.empty()) {
    // --json may replace it, since it has been read by then.
    support::require_report_files({{"--junit", options.junit}, {"--html", options.html}},
                                  {{"--rerun-failed", earlier}});
    const Report report = load_report(earlier);
    if (!narrow_to_failed(options, report, [&](const char* flag) { return app.count(flag) > 0; })) {
      support::print_error(
          fmt::format("accord-check: nothing failed in {}, so nothing is run and that report stands\n",
                      support::one_line(earlier)));
      return write_reports(options, report) ? 0 : kUsageError;
    }
  }

  if (*compare) {
    compare_reports(reports, all_rows->count() > 0, comparison_html);
  } else if (*print_contract) {
    support::print_result(contract_page());
  } else if (*explain) {
    support::print_result(explain_requirement(find_requirement(id)));
  } else if (*list) {
    support::print_result(list_requirements(select_requirements(options.only)));
  } else {
    return check_backend(options);
  }
  return 0;
}

}  // namespace
}  // namespace accord::check

int main(int argc, char** argv) {
  using namespace accord::check;
  try {
    return argc == 3 && std::string_view(argv[1]) == kWorkerFlag ? worker_main(argv[2])
                                                                 : run_command_line(argc, argv);
  } catch (const std::exception& error) {
    // The probes of the backend were killed, so what they seem to say is untrue.
    if (accord::support::interrupted() != 0) return 128 + accord::support::interrupted();
    accord::support::print_error(fmt::format("accord-check: {}\n", accord::support::printable(error.what())));
    return kUsageError;
  }
}
