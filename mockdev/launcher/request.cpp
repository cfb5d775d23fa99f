#include "launcher/request.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>

#include "config/fault_spec.hpp"
#include "config/scenario.hpp"
#include "launcher/profiles.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {
namespace {

using support::InputError;

struct Overrides {
  std::optional<std::string> seed, schedule, timeout;
  std::vector<std::string> delays;
  bool no_hazards = false;
  bool guard_host = false;
};

std::uint64_t seed_from(const std::string& text) {
  std::int64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error == std::errc() && end == text.data() + text.size() && seed >= 0) return seed;
  throw InputError(fmt::format("--seed takes a whole number from 0 to {}, not \"{}\"", INT64_MAX,
                               support::printable(text)));
}

// The profile comes first, then the scenario, then the flags.
void resolve_settings(Request& request, const Overrides& overrides) {
  Settings& settings = request.settings;
  std::optional<support::Config> scenario;
  if (!request.scenario_file.empty()) scenario = support::Config::load(request.scenario_file);
  const std::optional<std::string> base = scenario ? base_profile(*scenario) : std::nullopt;
  if (request.profile.empty()) request.profile = base.value_or(kDefaultProfile);
  request.profile = apply_profile(request.profile, settings);
  if (scenario) apply_scenario(*scenario, settings);

  if (overrides.seed) settings.seed = seed_from(*overrides.seed);
  if (overrides.schedule) {
    settings.schedule = static_cast<Schedule>(support::choose_word(
        "schedule", *overrides.schedule, {kScheduleNames.begin(), kScheduleNames.end()}));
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
      throw InputError(fmt::format("--delay takes QUEUE:COMMAND, not \"{}\"", support::printable(text)));
    settings.delays.insert(*command);
  }
  if (!settings.delays.empty() && settings.schedule != Schedule::random)
    throw InputError("delays need the random schedule");
  settings.hazards.enabled = settings.hazards.enabled && !overrides.no_hazards;
  settings.hazards.guard_host = settings.hazards.guard_host || overrides.guard_host;
  if (overrides.timeout) {
    const bool bare = overrides.timeout->find_first_not_of("0123456789.") == std::string::npos;
    request.timeout =
        1e-9 * static_cast<double>(support::parse_nanoseconds(*overrides.timeout + (bare ? "s" : "")));
  }
  if (!request.suppressions_file.empty()) request.suppressions = load_suppressions(request.suppressions_file);
  const std::vector<std::string> kinds = {"leak", "warning"};
  for (std::string& kind : request.fail_on)
    kind = kinds[support::choose_word("kind for --fail-on", kind, kinds)];
}

void add_hazard_options(CLI::App& app, Request& request, Overrides& overrides) {
  app.add_option("--suppressions", request.suppressions_file, "A TOML file of accepted findings")
      ->type_name("FILE");
  CLI::Option* off = app.add_flag("--no-hazards", overrides.no_hazards, "Do not look for missing waits");
  app.add_flag("--guard-host", overrides.guard_host, "Name early uses of a download's pinned target")
      ->excludes(off);
  CLI::Option* explore =
      app.add_option("--explore", request.explore, "Try N random schedules, and reduce one that fails")
          ->type_name("N")
          ->check(CLI::Range(1, 1'000'000).description(""))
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
  app.add_option("--timeout", overrides.timeout, "Seconds after which a run is killed")->type_name("S");
}

}  // namespace

std::string Request::replay() const {
  std::vector<std::string> words = {"accord-mock", "--profile", profile};
  const auto add = [&words](const char* flag, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {flag, value});
  };
  add("--scenario", scenario_file);
  add("--seed", std::to_string(settings.seed));
  add("--schedule", kScheduleNames.at(static_cast<size_t>(settings.schedule)));
  for (const std::string& fault : faults) add("--fault", fault);
  std::string delays;
  for (const CommandNumber& late : settings.delays)
    delays += fmt::format("{}{}:{}", delays.empty() ? "" : ",", late.first, late.second);
  add("--delay", delays);
  if (!settings.hazards.enabled) words.emplace_back("--no-hazards");
  if (settings.hazards.guard_host) words.emplace_back("--guard-host");
  add("--suppressions", suppressions_file);
  add("--fail-on", support::join(fail_on, ","));
  words.emplace_back("--");
  words.insert(words.end(), command.begin(), command.end());
  return support::shell_command(words);
}

std::optional<Request> parse_request(int argc, char** argv) {
  Request request;
  Overrides overrides;
  bool list_profiles = false;
  bool print_scenario = false;
  CLI::App app("Runs an OpenCL program on a simulated GPU.", "accord-mock");
  app.footer(
      "Exit status: 3 after an error finding, a fault that never fired, or a command that never used\n"
      "the device; 2 for bad usage; otherwise the command's own.");
  app.set_version_flag("--version", "accord-mock " ACCORD_VERSION);
  app.add_option("--profile", request.profile, "The device; h100 by default")->type_name("NAME");
  app.add_option("--scenario", request.scenario_file, "A TOML file that changes the profile")
      ->type_name("FILE");
  app.add_option("--seed", overrides.seed, "Decides every random choice; 1 by default")->type_name("N");
  app.add_option("--schedule", overrides.schedule, "lazy (the default), eager or random")->type_name("NAME");
  app.add_option("--fault", request.faults, "KIND[:key=value,...], such as oom:nth=3; may be repeated")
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
    app.exit(done);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(support::printable(error.what()) + " (see accord-mock --help)");
  }
  if (dashes != argv + argc) {
    if (!request.command.empty()) {
      throw InputError(
          fmt::format("\"{}\" before -- is not an option", support::printable(request.command[0])));
    }
    request.command.assign(dashes + 1, argv + argc);
  }

  if (list_profiles) {
    for (const std::string& name : profile_names()) fmt::print("{}\n", name);
    return std::nullopt;
  }
  resolve_settings(request, overrides);
  if (print_scenario) {
    fmt::print("{}", scenario_text(request.settings));
    return std::nullopt;
  }
  if (request.command.empty()) throw InputError("no command; write accord-mock [options] -- COMMAND...");
  for (const std::string* file :
       {&request.trace_file, &request.json_file, &request.junit_file, &request.sarif_file}) {
    if (!file->empty()) support::require_writable(*file);
  }
  return request;
}

}  // namespace accord::mock
