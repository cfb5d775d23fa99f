#include "core/command.hpp"

#include <fmt/format.h>

namespace accord::mock {

std::string Command::what() const {
  return kernel ? "kernel " + *kernel : kCommandNames.at(static_cast<size_t>(kind));
}

std::string Command::name() const {
  if (!queue) return fmt::format("user event {}", number);
  return fmt::format("{} (command {} of queue {})", what(), number, queue->id);
}

}  // namespace accord::mock
