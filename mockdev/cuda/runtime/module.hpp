// The kernels and variables of one source file, whether the program carries it or loads it.
#pragma once

#include "cuda/runtime/memory.hpp"
#include "host/kernel_runs.hpp"

namespace accord::mock::cuda {

class Module {
 public:
  // `code` is what the stand-in toolkit made.
  explicit Module(std::string code) : unit_{.text = std::move(code), .language = exact::Language::nvvm} {}

  exact::Module compile(const std::string& kernel, bool in_step) const;
  bool has_kernel(const std::string& symbol) const;
  // On the current device, where it is made at its first use. Null if there is none that the mock can make.
  const Buffer* variable(const std::string& symbol);
  void free_variables();

 private:
  struct Instance {
    const void* address;
    std::uint64_t resets;  // of its device, which free it
  };

  exact::Unit unit_;
  std::optional<std::vector<exact::Variable>> variables_;
  std::map<std::pair<int, std::string>, Instance> instances_;
};

struct Kernel {
  Kernel(std::shared_ptr<Module> owner, std::string mangled);

  // Compiles it if need be. Reports and throws if the engine cannot run it.
  const exact::Description& description();
  const exact::Signature& signature() { return description().kernels.front(); }
  // From now on, the lanes of each warp move together.
  void put_in_step();

  std::shared_ptr<Module> module;
  std::string symbol;
  std::shared_ptr<const std::string> name;
  ExactKernel exact;
  std::optional<std::size_t> most_dynamic_memory;
};

using KernelPtr = std::shared_ptr<Kernel>;

// By the address of its function on the host, or by the driver's handle.
KernelPtr kernel_of(const void* function);
const Buffer& variable_of(const void* symbol);

}  // namespace accord::mock::cuda
