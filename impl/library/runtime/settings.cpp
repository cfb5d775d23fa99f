#include "runtime/settings.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "common/error.hpp"

namespace accord::impl {
namespace {

// Where the values are a list of words, their order is that of the matching enum.
constexpr accord_setting_t kBackend = {"ACCORD_BACKEND", "auto, or a backend name", "auto",
                                       "The driver and kind of device. GPUs come first."};
constexpr accord_setting_t kPlain = {"ACCORD_PLAIN", "0, 1", "0",
                                     "With 1, no memory is recycled, kernels are compiled in the call and by "
                                     "default not cached, and the library "
                                     "polls for ended work an eighth as often."};
constexpr accord_setting_t kTidyExit = {"ACCORD_TIDY_EXIT", "0, 1", "0",
                                        "With 1, releases the library's idle driver objects at exit, for a "
                                        "leak checker. Some drivers crash on that."};
constexpr accord_setting_t kVerbose = {
    "ACCORD_VERBOSE", "0, 1", "0",
    "With 1, names each device when it opens and prints the counters at exit."};
constexpr accord_setting_t kKernels = {
    "ACCORD_KERNELS", "auto, portable, tensor, cpu, matrix, simple", "auto",
    "The multiplication kernels. The default follows what the device reports."};
constexpr accord_setting_t kSpecialize = {
    "ACCORD_SPECIALIZE", "auto, always, never", "auto",
    "When a block shape gets a kernel of its own. The default waits until the shape has done enough work."};
constexpr accord_setting_t kCache = {
    "ACCORD_CACHE", "auto, off, or a folder", "auto",
    "Where compiled kernels are kept. The default is accord under XDG_CACHE_HOME or ~/.cache."};
constexpr accord_setting_t kDriverHabits = {
    "ACCORD_HABITS", "auto, generic, nvidia, amd, intel, pocl", "auto",
    "Treats the driver as this one. generic assumes only what OpenCL promises."};
constexpr accord_setting_t kGrid = {
    "ACCORD_GRID", "auto, device, host", "auto",
    "Where CP2K's grids are computed. The default is the device, unless that is a CPU or has no doubles."};
constexpr accord_setting_t kPlaneWaves = {"ACCORD_PW", "auto, device, host", "auto",
                                          "The same for its plane waves."};

constexpr accord_setting_t kSvm = {
    "ACCORD_SVM", "0, 1", "0",
    "With 1, device pointers are real addresses in shared virtual memory, and a free waits for the device."};

constexpr accord_setting_t kSettings[] = {kBackend, kPlain,      kTidyExit, kVerbose,
                                          kKernels, kSpecialize, kCache,    kDriverHabits,
                                          kGrid,    kPlaneWaves, kSvm};

std::string trimmed_variable(const char* name) {
  const char* raw = std::getenv(name);
  const std::string value = raw != nullptr ? raw : "";
  const char* const blanks = " \t\r\n";
  const size_t first = value.find_first_not_of(blanks);
  return first == std::string::npos ? "" : value.substr(first, value.find_last_not_of(blanks) - first + 1);
}

std::string setting_text(const accord_setting_t& setting) {
  const std::string value = trimmed_variable(setting.name);
  return value.empty() ? setting.default_value : value;
}

[[noreturn]] void refuse(const accord_setting_t& setting, const std::string& reason) {
  throw Error(text(setting.name, " is \"", setting_text(setting), "\", but ", reason));
}

int setting_choice(const accord_setting_t& setting) {
  const std::string value = lower_case(setting_text(setting));
  std::istringstream words(setting.values);
  std::string word;
  for (int index = 0; std::getline(words >> std::ws, word, ','); ++index) {
    if (word == value) return index;
  }
  refuse(setting, text("must be one of ", setting.values));
}

/// The ways in which people write yes and no. A number is decimal, whatever zeros lead it.
std::optional<bool> as_switch(const std::string& value) {
  const bool number = value.find_first_not_of("0123456789") == std::string::npos;
  const std::string word =
      number ? value.substr(std::min(value.find_first_not_of('0'), value.size() - 1)) : lower_case(value);
  for (const char* yes : {"1", "on", "yes", "true"}) {
    if (word == yes) return true;
  }
  for (const char* no : {"0", "off", "no", "false", "none"}) {
    if (word == no) return false;
  }
  return std::nullopt;
}

bool setting_switch(const accord_setting_t& setting) {
  if (const std::optional<bool> on = as_switch(setting_text(setting))) return *on;
  refuse(setting, text("must be one of ", setting.values));
}

/// Empty unless it is an absolute path, as the XDG specification asks.
std::string folder_variable(const char* name) {
  const std::string value = trimmed_variable(name);
  return value.starts_with('/') ? value : "";
}

std::string default_cache_folder() {
  if (const std::string base = folder_variable("XDG_CACHE_HOME"); !base.empty()) return base + "/accord";
  const std::string home = folder_variable("HOME");
  return home.empty() ? "" : home + "/.cache/accord";
}

std::string cache_folder(bool plain) {
  const std::string value = setting_text(kCache);
  // In a plain run a hit would make one run differ from the last.
  if (lower_case(value) == "auto") return plain ? "" : default_cache_folder();
  if (const std::optional<bool> on = as_switch(value)) return *on ? default_cache_folder() : "";
  // Job scripts, containers and quotes pass on what a shell would have expanded.
  if (value == "~" || value.starts_with("~/")) {
    const std::string home = folder_variable("HOME");
    if (home.empty()) refuse(kCache, "HOME names no folder");
    return home + value.substr(1);
  }
  if (value.find_first_of("~$\"'") == 0 || value.find_first_not_of("+-.0123456789") == std::string::npos) {
    if (value != "." && value != "..")
      refuse(kCache, "must be auto, off or a folder. For a folder of that name, put ./ in front");
  }
  std::error_code trouble;  // The program may change its working folder later.
  return std::filesystem::absolute(value, trouble);
}

Settings read_settings() {
  const std::string backend = lower_case(setting_text(kBackend));
  const bool plain = setting_switch(kPlain);
  const bool own_habits = setting_choice(kDriverHabits) == 0;
  return {.backend = backend == "auto" ? "" : backend,
          .plain = plain,
          .tidy_exit = setting_switch(kTidyExit),
          .verbose = setting_switch(kVerbose),
          .kernels = static_cast<KernelPath>(setting_choice(kKernels)),
          .specialize = static_cast<Specialize>(setting_choice(kSpecialize)),
          .cache = cache_folder(plain),
          .habits = own_habits ? "" : lower_case(setting_text(kDriverHabits)),
          .grid = static_cast<Placement>(setting_choice(kGrid)),
          .plane_waves = static_cast<Placement>(setting_choice(kPlaneWaves)),
          .svm = setting_switch(kSvm)};
}

}  // namespace

const Settings& settings() {
  // Never destroyed: callers may still use the library from their own exit handlers.
  static const Settings* const values = new Settings(read_settings());
  return *values;
}

std::span<const accord_setting_t> setting_table() { return kSettings; }

std::string lower_case(std::string word) {
  for (char& letter : word) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return word;
}

}  // namespace accord::impl
