#include "runner/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "runner/report.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

using support::InputError;

const std::vector<std::string> kSchedules = {"lazy", "eager", "random"};

bool is_library_path(const std::string& backend) {
  std::error_code ignored;
  return backend.find('/') != std::string::npos || backend.find(".so") != std::string::npos ||
         std::filesystem::is_regular_file(backend, ignored);
}

std::string probe_failure(const JobResult& result) {
  const std::string output(support::trim(result.output));
  return support::join(result.messages, "; ") + (output.empty() ? "" : "\n" + output);
}

std::vector<std::string> mock_profiles() {
  const support::Outcome listing =
      support::run({{support::beside_program("accord-mock"), "--list-profiles"}});
  if (!listing.succeeded()) throw InputError("accord-mock --list-profiles ended with " + listing.cause());
  return support::split(support::trim(listing.output), '\n');
}

std::vector<std::string> chosen_words(const char* kind, const std::vector<std::string>& given,
                                      const std::vector<std::string>& valid) {
  std::vector<std::string> words;
  words.reserve(given.size());
  for (const std::string& word : given) words.push_back(valid[support::choose_word(kind, word, valid)]);
  return given.empty() ? valid : words;
}

// Every profile by every schedule with --full or when either is chosen; otherwise each of them at least once.
std::vector<Platform> mock_platforms(const Options& options) {
  const std::vector<std::string> schedules = chosen_words("schedule", options.schedules, kSchedules);
  const bool product = options.full || !options.profiles.empty() || !options.schedules.empty();
  std::vector<Platform> platforms;
  std::size_t turn = 0;
  for (const std::string& profile : chosen_words("profile", options.profiles, mock_profiles())) {
    // The default profile and the awkward one are most revealing when nothing runs until it is needed.
    const std::string& single =
        profile == "h100" || profile == "awkward" ? kSchedules[0] : kSchedules[1 + turn++ % 2];
    for (const std::string& schedule : product ? schedules : std::vector{single}) {
      // Under the other schedules the mock would check every launch exactly, with no budget, and take many
      // times as long.
      const char* kernels = schedule == kSchedules[0] ? "auto" : "fast";
      const WorkerSetup setup{{},
                              {"--profile", profile, "--schedule", schedule, "--kernels", kernels, "--seed",
                               std::to_string(options.seed)}};
      platforms.push_back({profile, schedule, setup});
    }
  }
  return platforms;
}

}  // namespace

std::string library_path(const std::string& backend) {
  if (!is_library_path(backend)) return support::in_library_folder(ACCORD_REFERENCE_LIBRARY);
  std::error_code ignored;
  // A bare file name that is not here is left to the dynamic loader's search.
  const bool here = backend.find('/') != std::string::npos || std::filesystem::exists(backend, ignored);
  return here ? std::filesystem::absolute(backend).string() : backend;
}

Survey::Survey(const Options& options)
    : platforms(options.mock ? mock_platforms(options) : std::vector<Platform>(1)) {
  job.library = library_path(options.backend);
  job.device = options.device;
  job.seed = options.seed;
  job.full = options.full;
  job.quick = options.quick;
  job.recording = options.recording;
  job.rounds = options.rounds;
  job.on_mock = options.mock;
  job.timeout = options.timeout;
  job.reproducer_folder = options.reproducer_folder;
  label = is_library_path(options.backend) ? std::filesystem::path(job.library).filename()
                                           : ACCORD_REFERENCE_LABEL;

  find_interfaces(platforms.front().setup);
  if (!options.backend.empty() && !is_library_path(options.backend)) {
    choose_by_name(options.backend, platforms.front().setup);
    for (Platform& platform : platforms) platform.setup.environment = platforms.front().setup.environment;
  }
  for (Platform& platform : platforms) count_devices(platform);
  std::erase_if(platforms,
                [&](const Platform& p) { return job.on_mock && p.devices > 0 && job.device >= p.devices; });
  if (platforms.empty())
    throw InputError(fmt::format("--device {}: no chosen profile has that device", job.device));

  std::map<std::string, std::string> labels = probe("ProbeLabels", platforms.front().setup).facts;
  version = support::one_line(labels["version"]);
  device_name = options.mock ? "" : support::one_line(labels["device"]);
  if (!options.label.empty()) label = options.label;
}

bool Survey::offers(Interface interface) const {
  return std::count(offered.begin(), offered.end(), interface) > 0;
}

std::optional<std::string> Survey::why_not(const Requirement& requirement, Interface interface,
                                           const Platform& platform) const {
  if (!offers(interface)) return fmt::format("the {} interface is not offered", name_of(interface));
  if (platform.devices == 0 && !requirement.needs_capability("no-device")) return kProfileHasNoDevice;
  // Large memory is left to the checks, since only an attempt can tell.
  const std::map<std::string, bool> present = {
      {"device-calls", device_calls || runtime_of(interface) == Interface::acc},
      {"both-runtimes", offers(Interface::offload) && offers(Interface::acc)},
      {"two-devices", platform.devices >= 2},
      {"no-device", !job.on_mock || platform.devices == 0},
      {"fp64", platform.fp64},
      {"mock", job.on_mock}};
  for (const Capability& capability : capabilities()) {
    if (requirement.needs_capability(capability.name) && present.contains(capability.name) &&
        !present.at(capability.name)) {
      return "needs " + capability.meaning;
    }
  }
  if (job.device != 0 && !present.at("device-calls"))
    return "only device 0 can be chosen without device calls";
  return std::nullopt;
}

JobResult Survey::probe(const char* check, const WorkerSetup& setup, Interface interface) const {
  Job probe = job;
  probe.check = check;
  probe.interface = interface;
  // A short --timeout is meant for the checks, and should not make the backend look unusable.
  probe.timeout = std::max(job.timeout, 20.0);
  JobResult result = run_in_worker(probe, setup);
  if (result.evidence_lost) {
    // After a loss, accord-mock's findings mislead. A tool's own complaint names the cause.
    const std::string first_line = result.output.substr(0, result.output.find('\n'));
    result.output = first_line.starts_with("accord-") ? first_line : "";
    throw InputError(probe_failure(result));
  }
  return result;
}

void Survey::choose_by_name(const std::string& name, WorkerSetup& setup) {
  setup.environment["ACCORD_BACKEND"] = std::nullopt;
  std::vector<std::string> names = support::split(probe("ProbeBackendNames", setup).facts["names"], ',');
  std::erase(names, "");
  const auto found =
      std::find_if(names.begin(), names.end(), [&](const auto& n) { return support::same_name(n, name); });
  if (found == names.end()) {
    throw InputError(fmt::format("\"{}\" is neither a file nor a backend name; {}", support::one_line(name),
                                 names.empty() ? "no OpenCL device opens on this machine"
                                               : "the names here are: " + support::join(names, ", ")));
  }
  setup.environment["ACCORD_BACKEND"] = label = driver = *found;
}

void Survey::find_interfaces(const WorkerSetup& setup) {
  const JobResult exports = probe("ProbeExports", setup);
  if (exports.verdict != Verdict::pass) throw InputError(probe_failure(exports));
  for (std::size_t i = 0; i < kInterfaceNames.size(); ++i) {
    if (exports.facts.contains(kInterfaceNames[i])) offered.push_back(static_cast<Interface>(i));
  }
  if (exports.facts.contains("missing")) missing = support::split(exports.facts.at("missing"), ',');
  device_calls = exports.facts.contains("device-calls");
  if (!offers(Interface::offload) && !offers(Interface::acc)) {
    throw InputError(
        fmt::format("{} exports no offload function and no ACC function; for inline wrappers or a static "
                    "library, build an adapter with accord_add_adapter()",
                    support::one_line(job.library)));
  }
}

void Survey::count_devices(Platform& platform) const {
  if (job.on_mock) {
    const JobResult mock = probe("ProbeMock", platform.setup);
    if (mock.verdict != Verdict::pass)
      throw InputError("the mock device does not start: " + probe_failure(mock));
    platform.fp64 = mock.facts.contains("fp64");
    platform.devices = std::stoi(mock.facts.at("devices"));
    if (platform.devices == 0 || job.device >= platform.devices) return;
  }
  std::string failure;
  bool can_ask = missing.empty();
  for (const Interface interface : {Interface::acc, Interface::offload}) {
    for (const char* check : {"ProbeDevicesFirst", "ProbeDevicesAfterInit"}) {
      if (!offers(interface)) continue;
      JobResult result = probe(check, platform.setup, interface);
      platform.devices = result.facts.contains("devices") ? std::stoi(result.facts["devices"]) : 0;
      can_ask = can_ask || result.verdict != Verdict::skip;
      if (platform.devices <= 0) {
        if (failure.empty()) failure = probe_failure(result);
      } else if (job.on_mock && !result.facts.contains("used-mock")) {
        throw InputError("--mock: the backend does not use OpenCL, so it cannot run on the mock device");
      } else if (job.device >= platform.devices && !job.on_mock) {
        throw InputError(
            fmt::format("--device {}: the backend has {} device(s)", job.device, platform.devices));
      } else {
        return;
      }
    }
  }
  // It lacks the functions to say. The checks will tell its author which to write.
  platform.devices = 1;
  if (!can_ask) return;
  throw InputError(fmt::format("the backend finds no device{}{}",
                               job.on_mock ? " on the mock's profile " + platform.profile : "",
                               failure.empty() ? "" : ": " + failure));
}

}  // namespace accord::check
