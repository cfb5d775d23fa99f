#include "launcher/request.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <filesystem>
#include <sstream>

#include "config/fault_spec.hpp"
#include "config/scenario.hpp"
#include "exact/module.hpp"
#include "launcher/profiles.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/options.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

using support::InputError;

struct Overrides {
  std::optional<std::string> seed, schedule, timeout, explore;
  std::vector<std::string> delays, suppressions, wrong_statuses;
  bool no_hazards = false;
  bool guard_host = false;
};

support::Config load_input(InputFile& file) {
  const std::string text = support::read_text_file(file.path, support::kMaxConfigBytes);
  file.replay_word = support::shell_command({file.path});
  if (!std::filesystem::is_regular_file(file.path) || file.path.starts_with("/dev/std") ||
      file.path.starts_with("/dev/fd/")) {
    std::vector<std::string> words = support::split(support::trim(text), '\n');
    words.insert(words.begin(), {"printf", "%s\\n"});
    file.replay_word = "<(" + support::shell_command(words) + ")";
  }
  return support::Config::parse(text, file.path);
}

// The profile comes first, then the scenario, then the flags.
void resolve_settings(Request& request, const Overrides& overrides) {
  Settings& settings = request.settings;
  std::optional<support::Config> scenario;
  if (!request.scenario.path.empty()) scenario = load_input(request.scenario);
  if (request.profile.empty()) request.profile = scenario ? profile_under(*scenario) : kDefaultProfile;
  request.profile = apply_profile(request.profile, settings);
  if (scenario) apply_scenario(*scenario, settings);

  if (overrides.seed) settings.seed = support::parse_integer("--seed", *overrides.seed, 0, INT64_MAX);
  if (overrides.schedule) {
    settings.schedule = static_cast<Schedule>(support::choose_word(
        "schedule", *overrides.schedule, {kScheduleNames.begin(), kScheduleNames.end()}));
  }
  if (request.kernels) {
    settings.kernels.engine = static_cast<KernelEngine>(support::choose_word(
        "value for --kernels", *request.kernels, {kKernelEngineNames.begin(), kKernelEngineNames.end()}));
  }
  if (request.poison) {
    settings.poison = static_cast<PoisonKind>(
        support::choose_word("poison", *request.poison, {kPoisonNames.begin(), kPoisonNames.end()}));
  }
  for (const std::string& fault : request.faults) {
    parse_fault(fault);
    settings.faults.push_back(fault);
  }
  if (settings.faults.size() + (request.sweep ? 1 : 0) > kMaxFaults)
    throw InputError(fmt::format("more than {} faults", kMaxFaults));
  for (const std::string& text : overrides.delays) {
    const std::optional<CommandNumber> command = parse_command_number(text);
    if (!command)
      throw InputError(fmt::format("--delay takes QUEUE:COMMAND, not \"{}\"", support::one_line(text)));
    settings.delays.insert(*command);
  }
  if (!settings.delays.empty() && settings.schedule != Schedule::random)
    throw InputError("delays need the random schedule");
  settings.hazards.enabled = settings.hazards.enabled && !overrides.no_hazards;
  settings.hazards.guard_host = settings.hazards.guard_host || overrides.guard_host;
}

void resolve_judging(Request& request, const Overrides& overrides) {
  if (overrides.timeout) request.timeout = support::parse_seconds("--timeout", *overrides.timeout);
  if (overrides.explore)
    request.explore = support::parse_integer("--explore", *overrides.explore, 1, 1'000'000);
  for (const std::string& status : overrides.wrong_statuses)
    request.wrong_statuses.push_back(support::parse_integer("--wrong-status", status, 1, 255));
  for (const std::string& path : overrides.suppressions) {
    InputFile& file = request.suppression_files.emplace_back(InputFile{path, ""});
    std::ranges::move(read_suppressions(load_input(file)), std::back_inserter(request.suppressions));
  }
  const std::vector<std::string> kinds = {"leak", "warning"};
  for (std::string& kind : request.fail_on)
    kind = kinds[support::choose_word("kind for --fail-on", kind, kinds)];
}

void require_usable_reports(const Request& request) {
  std::vector<support::FileOption> inputs = {{"--scenario", request.scenario.path}};
  if (is_profile_path(request.profile)) inputs.push_back({"--profile", request.profile});
  for (const InputFile& file : request.suppression_files) inputs.push_back({"--suppressions", file.path});
  support::require_report_files({{"--json", request.json_file},
                                 {"--junit", request.junit_file},
                                 {"--sarif", request.sarif_file},
                                 {"--trace", request.trace_file}},
                                inputs);
}

void add_hazard_options(CLI::App& app, Request& request, Overrides& overrides) {
  app.add_option("--suppressions", overrides.suppressions,
                 "A TOML file of accepted findings; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_option(
         "--kernels", request.kernels,
         "exact: check every access of every kernel; fast: run them on PoCL; auto (the default): exact "
         "within a budget")
      ->type_name("NAME");
  app.add_option("--poison", request.poison, "What stale memory holds: huge numbers (the default), or nan")
      ->type_name("NAME");
  CLI::Option* off = app.add_flag("--no-hazards", overrides.no_hazards, "Do not look for missing waits");
  app.add_flag("--guard-host", overrides.guard_host, "Name early uses of a download's pinned target")
      ->excludes(off);
  CLI::Option* explore =
      app.add_option("--explore", overrides.explore, "Try N random schedules, and reduce one that fails")
          ->type_name("N")
          ->excludes("--schedule");
  app.add_option("--delay", overrides.delays,
                 "Let the random schedule delay only these, as --explore prints them")
      ->type_name("QUEUE:COMMAND")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes(explore);
  CLI::Option* sweep =
      app.add_flag("--sweep-faults", request.sweep, "Fail each call in turn, and sort the outcomes")
          ->excludes(explore);
  app.add_flag("--fold", request.fold, "Sweep only the first call from each place")->needs(sweep);
  app.add_option("--sweep-only", request.swept_calls,
                 "Sweep only these functions, such as 'offload*' or 'cl*'")
      ->type_name("PATTERN,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(sweep);
  app.add_option("--wrong-status", overrides.wrong_statuses,
                 "In a sweep, these exit statuses mean a wrong result")
      ->type_name("N,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(sweep);
  app.add_option("--wrong-output", request.wrong_outputs,
                 "In a sweep, this text in the output means a wrong result; may be repeated")
      ->type_name("TEXT")
      ->allow_extra_args(false)
      ->needs(sweep);
  app.add_option("--timeout", overrides.timeout,
                 "Seconds after which a run is killed, with all that it started; by default no limit, or 20 "
                 "times the first of many runs")
      ->type_name("S");
}

}  // namespace

std::string Request::replay() const {
  std::vector<std::string> words = {"accord-mock"};
  const auto add = [&words](const char* flag, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {flag, support::shell_command({value})});
  };
  add("--profile", profile);
  if (!scenario.path.empty()) words.insert(words.end(), {"--scenario", scenario.replay_word});
  add("--seed", std::to_string(settings.seed));
  add("--schedule", kScheduleNames.at(static_cast<size_t>(settings.schedule)));
  for (const std::string& fault : faults) add("--fault", fault);
  std::string delays;
  for (const CommandNumber& late : settings.delays)
    delays += fmt::format("{}{}:{}", delays.empty() ? "" : ",", late.first, late.second);
  add("--delay", delays);
  add("--kernels", kernels.value_or(""));
  add("--poison", poison.value_or(""));
  if (!settings.hazards.enabled) words.emplace_back("--no-hazards");
  if (settings.hazards.guard_host) words.emplace_back("--guard-host");
  for (const InputFile& file : suppression_files)
    words.insert(words.end(), {"--suppressions", file.replay_word});
  add("--fail-on", support::join(fail_on, ","));
  return support::join(words, " ") + " -- " + support::shell_command(command);
}

std::optional<Request> parse_request(int argc, char** argv) {
  Request request;
  Overrides overrides;
  bool list_profiles = false;
  bool print_scenario = false;
  CLI::App app("Runs an OpenCL program on a simulated GPU.", "accord-mock");
  app.footer(
      "Exit status: 3 after an error finding, which includes a fault that never fired, a command that\n"
      "never used the device, and a record that could not be saved; 2 for bad usage, or a report that "
      "cannot\n"
      "be written; otherwise the command's own.");
  app.set_version_flag("--version", "accord-mock " ACCORD_VERSION);
  app.add_option("--profile", request.profile,
                 "The device: a name from --list-profiles, or a .toml file; h100 by default")
      ->type_name("NAME");
  app.add_option("--scenario", request.scenario.path, "A TOML file that changes the profile")
      ->type_name("FILE");
  app.add_option("--seed", overrides.seed, "Decides every random choice; 1 by default")->type_name("N");
  app.add_option("--schedule", overrides.schedule, "lazy (the default), eager or random")->type_name("NAME");
  app.add_option("--fault", request.faults,
                 "KIND[:key=value,...], such as oom:nth=3 or offloadMalloc:nth=2; may be repeated")
      ->type_name("SPEC")
      ->allow_extra_args(false);
  app.add_option("--fail-on", request.fail_on, "Also fail on: leak, or any warning")
      ->type_name("KINDS")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--trace", request.trace_file, "Write a timeline for Perfetto")->type_name("FILE");
  app.add_option("--json", request.json_file, "Write the report as JSON")->type_name("FILE");
  app.add_option("--junit", request.junit_file, "Write the report as JUnit XML")->type_name("FILE");
  app.add_option("--sarif", request.sarif_file, "Write the findings as SARIF")->type_name("FILE");
  add_hazard_options(app, request, overrides);
  app.add_flag("--quiet", request.quiet, "Print errors only");
  app.add_flag("--verbose", request.verbose, "Print the reason for each OpenCL error that a call returns");
  app.add_flag("--list-profiles", list_profiles, "Print the names of the profiles");
  app.add_flag("--print-scenario", print_scenario, "Print the settings in force as a scenario file");
  app.add_option("command", request.command, "After --: the program and its arguments");
  app.positionals_at_end();

  // The command's words are none of the parser's business, whatever they look like.
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::Success& done) {
    std::ostringstream text;
    app.exit(done, text);
    support::print_result(text.str());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(support::one_line(error.what()) + " (see accord-mock --help)");
  }
  support::refuse_empty_values({argv + 1, dashes - request.command.size()});
  if (dashes != argv + argc) {
    if (!request.command.empty()) {
      throw InputError(
          fmt::format("\"{}\" before -- is not an option", support::one_line(request.command[0])));
    }
    request.command.assign(dashes + 1, argv + argc);
  }

  if (list_profiles) {
    support::print_result(support::join(profile_names(), "\n") + "\n");
    return std::nullopt;
  }
  resolve_settings(request, overrides);
  resolve_judging(request, overrides);
  if (print_scenario) {
    support::print_result(profile_line(request.profile) + scenario_text(request.settings));
    return std::nullopt;
  }
  if (request.command.empty()) throw InputError("no command; write accord-mock [options] -- COMMAND...");
  if (request.settings.kernels.engine == KernelEngine::exact) {
    const std::string advice = exact::Compiler(support::in_library_folder(exact::kCompilerFile)).missing();
    if (!advice.empty()) throw InputError("--kernels exact cannot be used. " + advice);
  }
  require_usable_reports(request);
  return request;
}

}  // namespace accord::mock
