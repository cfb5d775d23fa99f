// The mock device's control API, for checks that run under --mock.
#pragma once

#include <accord/mock.h>

#include <string>

#include "harness/job.hpp"

namespace accord::check {

// Blocks the check if the process is not on the mock.
const accord_mock_control& mock_control(const Job& job);
// Whether the mock's device has double precision.
bool mock_has_fp64(const Job& job);

// Faults that are armed while this object lives.
class ArmedFault {
 public:
  ArmedFault(const Job& job, const std::string& spec);
  ~ArmedFault() { mock_.disarm_faults(); }
  ArmedFault(const ArmedFault&) = delete;
  ArmedFault& operator=(const ArmedFault&) = delete;

  bool fired() const { return mock_.faults_fired() > 0; }

 private:
  const accord_mock_control& mock_;
};

// Keeps a stretch that races on purpose out of the mock's findings. Does nothing on a real device.
class UnreportedRace {
 public:
  explicit UnreportedRace(const Job& job, bool racing = true);
  ~UnreportedRace();
  UnreportedRace(const UnreportedRace&) = delete;
  UnreportedRace& operator=(const UnreportedRace&) = delete;

 private:
  const accord_mock_control* paused_;
};

}  // namespace accord::check
