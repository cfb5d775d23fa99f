// The environment variables that steer the library.
#pragma once

#include <accord/accord.h>

#include <span>
#include <string>

namespace accord::impl {

enum class KernelPath { automatic, portable, tensor, cpu, matrix, simple };
enum class Specialize { automatic, always, never };
enum class Placement { automatic, device, host };

struct Settings {
  std::string backend;  ///< Empty for the first one found.
  bool plain = false;
  bool tidy_exit = false;
  bool verbose = false;
  KernelPath kernels = KernelPath::automatic;
  Specialize specialize = Specialize::automatic;
  std::string cache;   ///< Empty for no disk cache.
  std::string habits;  ///< Empty for the driver's own.
  Placement grid = Placement::automatic;
  Placement plane_waves = Placement::automatic;
  bool svm = false;

  /// How much work or memory may pile up before the library polls, where `usual` may by default.
  size_t poll_threshold(size_t usual) const { return plain ? 8 * usual : usual; }
};

/// Read on first use. A bad value throws on every call, so that it cannot be overlooked.
const Settings& settings();

/// The source of the parser's words and defaults, of accord-info's list and of the manual's table.
std::span<const accord_setting_t> setting_table();

std::string lower_case(std::string word);

}  // namespace accord::impl
