#include "runtime/settings.hpp"

#include <cstdlib>

#include "common/error.hpp"

namespace accord::impl {
namespace {

enum SettingRow {
  backend_row,
  plain_row,
  tidy_exit_row,
  verbose_row,
  kernels_row,
  specialize_row,
  cache_row
};

// Where the values are a list of words, their order is that of the matching enum.
constexpr accord_setting_t kSettingRows[] = {
    {"ACCORD_BACKEND", "auto, or a backend name", "auto", "The driver and kind of device. GPUs come first."},
    {"ACCORD_PLAIN", "0, 1", "0",
     "With 1, no recycled memory, internal polling or background compiles: a test device sees the caller's "
     "own behaviour."},
    {"ACCORD_TIDY_EXIT", "0, 1", "0",
     "With 1, releases the library's own driver objects at exit, so that a leak check sees only the "
     "caller's. "
     "Some drivers crash on that."},
    {"ACCORD_VERBOSE", "0, 1", "0",
     "With 1, names each device when it opens and prints the counters at exit."},
    {"ACCORD_KERNELS", "auto, portable, tensor, cpu, matrix, simple", "auto",
     "The multiplication kernels. The default follows what the device reports."},
    {"ACCORD_SPECIALIZE", "auto, always, never", "auto",
     "When a block shape gets a kernel of its own. The default waits until the shape has done enough work."},
    {"ACCORD_CACHE", "auto, off, or a folder", "auto",
     "Where compiled kernels are kept. The default is accord under XDG_CACHE_HOME or ~/.cache, or off in a "
     "plain run."},
};

std::string trimmed_variable(const char* name) {
  const char* raw = std::getenv(name);
  const std::string value = raw != nullptr ? raw : "";
  const char* const blanks = " \t\r\n";
  const size_t first = value.find_first_not_of(blanks);
  return first == std::string::npos ? "" : value.substr(first, value.find_last_not_of(blanks) - first + 1);
}

std::string setting_text(SettingRow row) {
  const std::string value = trimmed_variable(kSettingRows[row].name);
  return value.empty() ? kSettingRows[row].default_value : value;
}

int setting_choice(SettingRow row) {
  const std::string value = setting_text(row);
  std::istringstream words(kSettingRows[row].values);
  std::string word;
  for (int index = 0; std::getline(words >> std::ws, word, ','); ++index) {
    if (word == lower_case(value)) return index;
  }
  throw Error(CL_INVALID_VALUE, text(kSettingRows[row].name, " is \"", value, "\", but must be one of ",
                                     kSettingRows[row].values));
}

std::string cache_folder() {
  std::string value = setting_text(cache_row);
  if (lower_case(value) == "off") return "";
  if (lower_case(value) != "auto") return value;
  if (setting_choice(plain_row) == 1) return "";  // A hit would make one run differ from the last.
  if (const std::string base = trimmed_variable("XDG_CACHE_HOME"); !base.empty()) return base + "/accord";
  const std::string home = trimmed_variable("HOME");
  return home.empty() ? "" : home + "/.cache/accord";
}

Settings read_settings() {
  const std::string backend = lower_case(setting_text(backend_row));
  return {.backend = backend == "auto" ? "" : backend,
          .plain = setting_choice(plain_row) == 1,
          .tidy_exit = setting_choice(tidy_exit_row) == 1,
          .verbose = setting_choice(verbose_row) == 1,
          .kernels = static_cast<KernelPath>(setting_choice(kernels_row)),
          .specialize = static_cast<Specialize>(setting_choice(specialize_row)),
          .cache = cache_folder()};
}

}  // namespace

const Settings& settings() {
  // Never destroyed: callers may still use the library from their own exit handlers.
  static const Settings* const values = new Settings(read_settings());
  return *values;
}

std::span<const accord_setting_t> setting_table() { return kSettingRows; }

std::string lower_case(std::string word) {
  for (char& letter : word) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return word;
}

}  // namespace accord::impl
