#pragma once

#include <optional>

#include "opencl/compiler.hpp"
#include "opencl/context.hpp"

namespace accord::mock {

// The devices of a profile are all alike, so one build serves them all.
struct Program : ObjectOf<Program, cl_program> {
  static constexpr ObjectType kType{"program", CL_INVALID_PROGRAM, ACCORD_MOCK_PROGRAMS};
  Program(Context& owner, Devices members)
      : ObjectOf(owner.home()), context(owner.share()), devices(std::move(members)) {}

  bool attempted_on(const Device& device) const;
  void require_executable() const;

  const std::shared_ptr<Context> context;
  const Devices devices;
  std::optional<std::string> source;
  Recipe recipe;

  Devices attempted;
  std::string options;
  Built built;
  int kernel_objects = 0;
};

}  // namespace accord::mock
