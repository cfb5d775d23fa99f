#include "core/command.hpp"

#include <fmt/format.h>

namespace accord::mock {

std::string queue_label(const char* noun, std::uint64_t id, const std::string* name) {
  return name != nullptr ? fmt::format("{} {} \"{}\"", noun, id, *name) : fmt::format("{} {}", noun, id);
}

std::string Command::what() const {
  return kernel ? "kernel " + *kernel : kCommandNames.at(static_cast<size_t>(kind));
}

std::string Command::name() const {
  if (!queue) return fmt::format("user event {}", number);
  return fmt::format("{} (command {} of {})", what(), number, queue->label());
}

const Cost& cost_of(const TimingSettings& timing, CommandKind kind, bool pageable) {
  switch (kind) {
    case CommandKind::upload:
      return pageable ? timing.pageable_upload : timing.upload;
    case CommandKind::download:
      return pageable ? timing.pageable_download : timing.download;
    case CommandKind::copy:
      return timing.copy;
    case CommandKind::fill:
      return timing.fill;
    case CommandKind::kernel:
      return timing.kernel;
    default:
      return timing.marker;
  }
}

}  // namespace accord::mock
