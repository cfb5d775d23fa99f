// What a scenario decides: the simulated device, its driver's habits, its speed, and the run.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace accord::mock {

using Nanoseconds = std::uint64_t;

inline constexpr int kMaxDevices = 16;

enum class Schedule { lazy, eager, random };
inline constexpr std::array<const char*, 3> kScheduleNames = {"lazy", "eager", "random"};

// A gate is a user event: a command of no queue that the host finishes.
enum class CommandKind { upload, download, copy, fill, kernel, map, marker, gate };
inline constexpr std::array<const char*, 8> kCommandNames = {"upload", "download", "copy",   "fill",
                                                             "kernel", "map",      "marker", "user event"};

struct Cost {
  Nanoseconds enqueue = 3000;  // on the host
  Nanoseconds latency = 3000;  // on the engine
  double rate = 1e12;          // bytes a second; work-items a second for a kernel
  double jitter = 0;
};

struct DeviceSettings {
  std::string name = "Accord Mock GPU";
  int count = 1;
  int version = 300;
  int compute_units = 16;
  int warp_size = 32;
  int copy_engines = 2;
  int compute_capability = 0;  // as 90 for 9.0
  int max_work_group_size = 256;
  std::uint64_t memory = 8ULL << 30;
  std::uint64_t max_allocation = 2ULL << 30;
  std::uint64_t pinned_memory = 64ULL << 30;
  std::uint64_t local_memory = 32 << 10;
  std::uint64_t alignment = 128;
  bool fp64 = true;
  bool int64_atomics = true;
  bool svm = true;
  bool out_of_order = true;
  bool unified_memory = false;
};

struct DriverSettings {
  bool submit_on_flush = false;
  bool stage_blocking_writes = false;
  bool read_sources_late = false;
  bool allocate_lazily = false;
  bool pin_in_device_memory = false;
  std::uint64_t fill_limit = 0;
  int backlog = 16384;
};

struct TimingSettings {
  Nanoseconds call = 100;
  Nanoseconds wake = 3000;
  Nanoseconds handover = 3000;
  Nanoseconds flush_stall = 0;
  Nanoseconds build = 200'000'000;
  double duplex = 1;
  Cost upload{.rate = 25e9};
  Cost download{.rate = 25e9};
  Cost pageable_upload{.rate = 10e9};
  Cost pageable_download{.rate = 10e9};
  Cost copy{.rate = 250e9};
  Cost fill{.rate = 500e9};
  Cost kernel{.rate = 50e9};
  Cost marker{.enqueue = 1000, .latency = 0};
};

enum class KernelEngine { automatic, exact, fast };
inline constexpr std::array<const char*, 3> kKernelEngineNames = {"auto", "exact", "fast"};

enum class PoisonKind { huge, nan };
inline constexpr std::array<const char*, 2> kPoisonNames = {"huge", "nan"};

struct KernelSettings {
  KernelEngine engine = KernelEngine::automatic;
  std::uint64_t budget = 20'000'000;  // for each kernel, in the exact engine's accesses
};

struct HazardSettings {
  bool enabled = true;
  bool guard_host = false;
};

// A queue's number, and a command's number in that queue.
using CommandNumber = std::pair<std::uint64_t, std::uint64_t>;

struct Settings {
  std::string description;
  std::uint64_t seed = 1;
  Schedule schedule = Schedule::lazy;
  Nanoseconds patience = 10'000'000'000;
  std::vector<std::string> faults;
  std::set<CommandNumber> delays;  // if any, the random schedule delays no others
  PoisonKind poison = PoisonKind::huge;
  HazardSettings hazards;
  KernelSettings kernels;
  DeviceSettings device;
  DriverSettings driver;
  TimingSettings timing;
};

}  // namespace accord::mock
