// The mock device's control API, for checks that run under --mock.
#pragma once

#include <accord/mock.h>

#include <string>

namespace accord::check {

// Blocks the check if the process is not on the mock.
const accord_mock_control& mock();
// Whether the mock's device has double precision.
bool mock_has_fp64();

// Faults that are armed while this object lives.
class ArmedFault {
 public:
  explicit ArmedFault(const std::string& spec);
  ~ArmedFault() { mock().disarm_faults(); }
  ArmedFault(const ArmedFault&) = delete;
  ArmedFault& operator=(const ArmedFault&) = delete;

  static bool fired() { return mock().faults_fired() > 0; }
};

// Keeps a stretch that races on purpose out of the mock's findings. Does nothing on a real device.
class UnreportedRace {
 public:
  explicit UnreportedRace(bool racing = true);
  ~UnreportedRace();
  UnreportedRace(const UnreportedRace&) = delete;
  UnreportedRace& operator=(const UnreportedRace&) = delete;

 private:
  bool paused_;
};

}  // namespace accord::check
