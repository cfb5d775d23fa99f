#include "runtime/programs.hpp"

#include <algorithm>

#include "runtime/annotations.hpp"
#include "runtime/binary_cache.hpp"
#include "runtime/counters.hpp"
#include "runtime/settings.hpp"

namespace accord::impl {
namespace {

constexpr size_t kMaxLogExcerpt = 600;

void build_program(const cl::Program& program, const DeviceInfo& device, const Recipe& recipe) {
  // A compiler inside the process counts its warnings on stderr, and which it has depends on the processor.
  const std::string options = recipe.options + " -w";
  const cl_int code = clBuildProgram(program.get(), 1, &device.device(), options.c_str(), nullptr, nullptr);
  if (code == CL_BUILD_PROGRAM_FAILURE) {
    std::string log;
    check(program.getBuildInfo(device.device, CL_PROGRAM_BUILD_LOG, &log), "clGetProgramBuildInfo");
    log.resize(std::min(log.find_last_not_of(" \n") + 1, kMaxLogExcerpt));
    throw Error(code, text("the kernel ", recipe.name, " does not build on ", device.name, ": ", log));
  }
  check(code, "clBuildProgram");
}

cl::Program load_program(cl_context context, const DeviceInfo& device, const Recipe& recipe,
                         const std::string& key) {
  const std::string binary = load_binary(settings().cache, key);
  if (binary.empty()) return {};
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  try {
    cl::Program program = create<cl::Program>("clCreateProgramWithBinary", clCreateProgramWithBinary, context,
                                              1U, &device.device(), &size, &bytes, nullptr);
    build_program(program, device, recipe);
    count(Counter::kernels_loaded);
    return program;
  } catch (const Error&) {
    return {};  // A driver may refuse what it once wrote. The source is still there.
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

cl::Program obtain_program(cl_context context, const DeviceInfo& device, const Recipe& recipe) {
  const bool cached = !settings().cache.empty();
  const std::string key =
      text(device.name, '\n', device.driver_version, '\n', recipe.options, '\n', recipe.source);
  cl::Program program = cached ? load_program(context, device, recipe, key) : cl::Program();
  if (program.get() != nullptr) return program;
  const char* source = recipe.source.c_str();
  program = create<cl::Program>("clCreateProgramWithSource", clCreateProgramWithSource, context, 1U, &source,
                                nullptr);
  build_program(program, device, recipe);
  count(Counter::kernels_compiled);
  if (cached) save_program(program.get(), key);
  return program;
}

}  // namespace

std::unique_ptr<Kernel> build_kernel(cl_context context, const DeviceInfo& device, const Recipe& recipe) {
  cl::Program program = obtain_program(context, device, recipe);
  mark_as_own(program.get());
  auto kernel = std::make_unique<Kernel>(std::move(program), recipe.name, device.device,
                                         device.habits.reloads_wider_kernels);
  mark_as_own(kernel->handle());
  return kernel;
}

cl_program ProgramTable::require(const std::string& source, const std::string& options) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[{options, source}];
  lock.unlock();
  const std::lock_guard building(slot.building);
  if (slot.program.get() == nullptr) {
    slot.program = obtain_program(context_, device_, {"source", source, options});
    mark_as_own(slot.program.get());
  }
  return slot.program.get();
}

}  // namespace accord::impl
