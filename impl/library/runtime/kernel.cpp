#include "runtime/kernel.hpp"

#include <algorithm>

#include "runtime/binary_cache.hpp"
#include "runtime/counters.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

constexpr size_t max_log_excerpt = 600;

void build_program(cl_program program, const DeviceInfo& device, const Recipe& recipe) {
  const cl_int code = clBuildProgram(program, 1, &device.id, recipe.options.c_str(), nullptr, nullptr);
  if (code == CL_BUILD_PROGRAM_FAILURE) {
    auto log = property<std::string>("clGetProgramBuildInfo", clGetProgramBuildInfo, program, device.id,
                                     CL_PROGRAM_BUILD_LOG);
    log.resize(std::min(log.find_last_not_of(" \n") + 1, max_log_excerpt));
    throw Error(code, text("the kernel ", recipe.name, " does not build on ", device.name, ": ", log));
  }
  check(code, "clBuildProgram");
}

Owned<cl_program> load_program(cl_context context, const DeviceInfo& device, const Recipe& recipe,
                               const std::string& key) {
  const std::string binary = load_binary(settings().cache, key);
  if (binary.empty()) return nullptr;
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  try {
    Owned<cl_program> program = create("clCreateProgramWithBinary", clCreateProgramWithBinary, context, 1U,
                                       &device.id, &size, &bytes, nullptr);
    build_program(program.get(), device, recipe);
    count(Counter::kernels_loaded);
    return program;
  } catch (const Error&) {
    return nullptr;  // A driver may refuse what it once wrote. The source is still there.
  }
}

void save_program(cl_program program, const std::string& key) {
  size_t size = 0;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS) return;
  std::string binary(size, '\0');
  char* target = binary.data();
  if (size > 0 &&
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target, &target, nullptr) == CL_SUCCESS) {
    store_binary(settings().cache, key, binary);
  }
}

Owned<cl_program> obtain_program(cl_context context, const DeviceInfo& device, const Recipe& recipe) {
  const bool cached = !settings().cache.empty();
  const std::string key =
      text(device.name, '\n', device.driver_version, '\n', recipe.options, '\n', recipe.source);
  Owned<cl_program> program = cached ? load_program(context, device, recipe, key) : nullptr;
  if (program) return program;
  const char* source = recipe.source.c_str();
  program = create("clCreateProgramWithSource", clCreateProgramWithSource, context, 1U, &source, nullptr);
  build_program(program.get(), device, recipe);
  count(Counter::kernels_compiled);
  if (cached) save_program(program.get(), key);
  return program;
}

}  // namespace

Kernel::Kernel(cl_context context, const DeviceInfo& device, const Recipe& recipe)
    : program_(obtain_program(context, device, recipe)),
      kernel_(create("clCreateKernel", clCreateKernel, program_.get(), recipe.name)),
      max_group_size_(property<size_t>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, kernel_.get(),
                                       device.id, CL_KERNEL_WORK_GROUP_SIZE)) {
  if (device.reloads_wider_kernels) gate_.emplace();
}

cl_int Kernel::launch(cl_command_queue queue, cl_event* event, size_t items, size_t group_size) {
  const std::vector<cl_event> waits = gate_ ? gate_->predecessors(items) : std::vector<cl_event>();
  const cl_int code = clEnqueueNDRangeKernel(queue, kernel_.get(), 1, nullptr, &items, &group_size,
                                             static_cast<cl_uint>(waits.size()),
                                             waits.empty() ? nullptr : waits.data(), event);
  if (gate_ && code == CL_SUCCESS) gate_->note(queue, items, *event);
  return code;
}

KernelSlot& KernelTable::slot(const KernelKey& key) {
  {
    const std::shared_lock lock(mutex_);
    const auto found = slots_.find(key);
    if (found != slots_.end()) return found->second;
  }
  const std::unique_lock lock(mutex_);
  return slots_.try_emplace(key, context_, device_).first->second;
}

}  // namespace accord::impl
