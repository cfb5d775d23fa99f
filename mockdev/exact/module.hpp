// Kernels compiled for the exact engine. A separate program compiles them, so that a client's process needs
// no LLVM, and its results are kept in the user's cache.
#pragma once

#include <memory>

#include "exact/description.hpp"

namespace accord::mock::exact {

// From the folder of libraries.
inline constexpr const char* kCompilerFile = "accord/accord-kernel-compiler";

struct Module {
  Description description;
  std::shared_ptr<void> library;  // null if the description names a problem
};

class Compiler {
 public:
  // `program` is the path of accord-kernel-compiler.
  explicit Compiler(std::string program) : program_(std::move(program)) {}

  // What to install, or empty if kernels can be compiled.
  std::string missing() const;
  Module compile(const std::vector<Unit>& units, const std::string& kernel) const;
  // The kernels and the log, without code.
  Description describe(const std::vector<Unit>& units) const;
  // Puts the files that the units include into their text, since those may change or go before a compilation.
  void expand(std::vector<Unit>& units) const;

  // Of CUDA or HIP, into the first of `expanded`.
  Description translate(const Unit& unit) const;

 private:
  Module ask(const Request& request) const;

  std::string program_;
};

}  // namespace accord::mock::exact
