// accord-info: which backends work on this machine, and what the library would use.
#include <accord/accord.h>

#include <cstdio>
#include <string_view>

#include "common/printable.hpp"

namespace {

constexpr const char* kUsage =
    "Usage: accord-info [--names | --settings | --version | --help]\n"
    "\n"
    "Lists the backends on which a device opens, and the devices of the one that libaccord uses.\n"
    "  --names     only the backend names, one a line\n"
    "  --settings  the environment variables that libaccord reads, as a Markdown table\n"
    "\n"
    "Exits with 1 if libaccord has no usable device, and with 2 for bad usage or a bad setting.\n";

int print_names() {
  for (int i = 0; i < accord_backend_count(); ++i) std::puts(accord_backend_name(i));
  return accord_backend_count() > 0 ? 0 : 1;
}

int print_settings() {
  std::puts("| Variable | Values | Default | Meaning |\n|---|---|---|---|");
  for (int i = 0; const accord_setting_t* setting = accord_setting(i); ++i) {
    std::printf("| `%s` | %s | %s | %s |\n", setting->name, setting->values, setting->default_value,
                setting->description);
  }
  return 0;
}

int print_overview() {
  const char* active = accord_active_backend();
  if (*accord_error_message() != 0) return 2;  // The library has printed the reason.
  std::printf("libaccord %s\n", accord_version());
  bool usable = false;
  for (int i = 0; const char* name = accord_backend_name(i); ++i) {
    const bool in_use = active != nullptr && std::string_view(name) == active;
    std::printf("%s%s\n", name, in_use ? " (in use)" : "");
    for (int device = 0; in_use && accord_device_name(device) != nullptr; ++device) {
      std::printf("  device %d: %s\n", device, accord_device_name(device));
    }
    usable = usable || in_use;
  }
  if (usable) return 0;
  if (active != nullptr) {
    std::fprintf(stderr, "accord-info: no device of %s opens. Set ACCORD_BACKEND to use another.\n", active);
  } else {
    std::fputs("accord-info: no OpenCL device. Install your GPU's driver, or PoCL for the CPU.\n", stderr);
  }
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 1) return print_overview();
  const std::string_view option = argc == 2 ? argv[1] : "";
  if (option == "--names") return print_names();
  if (option == "--settings") return print_settings();
  if (option == "--version") return std::puts(accord_version()) < 0 ? 1 : 0;
  if (option == "--help" || option == "-h") return std::fputs(kUsage, stdout) < 0 ? 1 : 0;
  std::fprintf(stderr, "accord-info: unexpected argument \"%s\"\n%s",
               accord::impl::printable(argv[argc - 1]).c_str(), kUsage);
  return 2;
}
