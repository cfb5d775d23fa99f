#pragma once

#include "opencl/buffer.hpp"
#include "opencl/program.hpp"

namespace accord::mock {

// Setting an argument does not retain its buffer, so the references are weak.
struct Argument {
  enum class Kind { unset, value, local, null, buffer, svm };

  Kind kind = Kind::unset;
  std::string bytes = {};
  std::size_t local_size = 0;
  const void* pointer = nullptr;
  std::weak_ptr<Buffer> buffer = {};
  // What a pointer may reach. A launch fills this in, in its own copy.
  struct {
    const Storage* storage;
    const std::byte* start;
    std::size_t size;
    bool read_only;
  } reach = {};
  cl_mem handle = nullptr;
};

struct Kernel : ObjectOf<Kernel, cl_kernel> {
  static constexpr ObjectType kType{"kernel", CL_INVALID_KERNEL, ACCORD_MOCK_KERNELS};
  Kernel(Program& owner, std::shared_ptr<KernelCode> compiled);
  ~Kernel() override { --program->kernel_objects; }

  // Static and by arguments.
  cl_ulong local_memory() const;

  const std::shared_ptr<Program> program;
  const std::shared_ptr<KernelCode> code;
  std::vector<Argument> arguments;
  std::vector<const void*> indirect_svm;
};

}  // namespace accord::mock
