// What a backend offers, and the devices to check it on. The runner itself never loads a backend.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/job.hpp"
#include "runner/contract.hpp"
#include "runner/options.hpp"

namespace accord::check {

// The real device, or the mock with one profile and one schedule.
struct Platform {
  std::string profile;
  std::string schedule;
  WorkerSetup setup;
  int devices = 0;
  bool fp64 = true;
};

// The library that --backend stands for.
std::string library_path(const std::string& backend);

struct Survey {
  // Throws InputError if the backend cannot be used.
  explicit Survey(const Options& options);

  bool offers(Interface interface) const;
  // Why a requirement does not apply, if it does not.
  std::optional<std::string> why_not(const Requirement& requirement, Interface interface,
                                     const Platform& platform) const;

  Job job;  // what all jobs share
  std::string label;
  std::string driver;  // if --backend is a name
  std::string version;
  std::string device_name;
  std::vector<Interface> offered;
  std::vector<std::string> missing;  // the functions of those that are not exported
  bool device_calls = false;
  std::vector<Platform> platforms;

 private:
  JobResult probe(const char* check, const WorkerSetup& setup,
                  Interface interface = Interface::offload) const;
  void choose_by_name(const std::string& name, WorkerSetup& setup);
  void find_interfaces(const WorkerSetup& setup);
  void count_devices(Platform& platform) const;
};

}  // namespace accord::check
