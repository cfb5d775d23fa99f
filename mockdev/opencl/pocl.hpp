// A private PoCL, which compiles and runs the kernels. It is loaded when the first program is built.
#pragma once

#include <CL/cl_icd.h>

#include <functional>
#include <string>

namespace accord::mock {

struct Pocl {
  const cl_icd_dispatch* cl = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::string problem;  // why it cannot be used, if it cannot
};

const Pocl& pocl();

// Runs work that calls PoCL, and shields the program and PoCL from each other. `compiles` says that it may
// start LLVM, which is worth a few dozen system calls of precaution.
void with_pocl(bool compiles, const std::function<void()>& work);

}  // namespace accord::mock
