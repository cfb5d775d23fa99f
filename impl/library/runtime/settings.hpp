// The environment variables that steer the library.
#pragma once

#include <accord/accord.h>

#include <span>
#include <string>

namespace accord::impl {

enum class KernelPath { automatic, portable, tensor, cpu, matrix, simple };
enum class Specialize { automatic, always, never };

struct Settings {
  std::string backend;  ///< Empty for the first one found.
  bool plain = false;
  bool tidy_exit = false;
  bool verbose = false;
  KernelPath kernels = KernelPath::automatic;
  Specialize specialize = Specialize::automatic;
  std::string cache;  ///< Empty for no disk cache.
};

/// Read on first use. A bad value throws on every call, so that it cannot be overlooked.
const Settings& settings();

/// The source of the parser's words and defaults, of accord-info's list and of the manual's table.
std::span<const accord_setting_t> setting_table();

std::string lower_case(std::string word);

}  // namespace accord::impl
