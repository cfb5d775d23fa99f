// The functions of CUDA and HIP that the mock counts, and their errors. The two APIs number errors alike.
#pragma once

#include <string_view>

#include "config/calls.hpp"

namespace accord::mock::cuda {

// Each has error codes of its own.
enum class Family { runtime, driver, compiler, blas, fft };

struct CallTraits {
  Family family = Family::runtime;
  bool hip = false;
  int size_argument = -1;  // its position, for faults that choose by size
  // It works with no device, and after an error that has spoilt the device.
  bool standalone = false;
  // On a spoilt device it still lets go of its object, and then returns the error.
  bool releases = false;
};

struct ErrorNames {
  int code;
  const char *runtime, *hip, *driver;  // the last is null if the driver has no such code
  const char* text;
};

CallTable call_table();
const CallTraits& traits_of(std::string_view call);
// Null for a code that the mock never returns.
const ErrorNames* names_of(int code);
// Whether every later call on the device returns it too.
bool is_sticky(int code);

}  // namespace accord::mock::cuda
