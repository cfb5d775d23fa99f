#include "opencl/program.hpp"

#include "opencl/answer.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

cl_program program_from_source(cl_context handle, cl_uint count, const char** strings, const size_t* lengths,
                               cl_int*) {
  Context& context = Context::from(handle);
  require(count > 0 && strings != nullptr, CL_INVALID_VALUE, "no source");
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr, CL_INVALID_VALUE, "a string is null");
    // Callers often count the terminator in a length.
    source.append(strings[i],
                  strnlen(strings[i], lengths != nullptr && lengths[i] > 0 ? lengths[i] : PTRDIFF_MAX));
  }
  const auto program = std::make_shared<Program>(context, context.devices);
  program->source = std::move(source);
  return program->publish();
}

cl_program program_from_binary(cl_context handle, cl_uint count, const cl_device_id* list,
                               const size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                               cl_int*) {
  Context& context = Context::from(handle);
  require(count > 0 && list != nullptr, CL_INVALID_VALUE, "no devices");
  Devices devices(count);
  for (cl_uint i = 0; i < count; ++i) devices[i] = &context.member(list[i]);
  require(lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE, "no binaries");
  const auto program = std::make_shared<Program>(context, devices);
  cl_int worst = CL_SUCCESS;
  for (cl_uint i = 0; i < count; ++i) {
    cl_int status = CL_INVALID_VALUE;
    if (lengths[i] > 0 && binaries[i] != nullptr) {
      const std::optional<Recipe> recipe =
          recipe_in({reinterpret_cast<const char*>(binaries[i]), lengths[i]});
      status = recipe ? CL_SUCCESS : CL_INVALID_BINARY;
      if (recipe) program->recipe = *recipe;
    }
    if (statuses != nullptr) statuses[i] = status;
    if (worst == CL_SUCCESS) worst = status;
  }
  require(worst == CL_SUCCESS, worst, "a binary is missing, damaged or not the mock's");
  return program->publish();
}

std::string binary_for(const Program& program, const Device& device) {
  return !program.source || program.attempted_on(device) ? binary_of(program.recipe) : "";
}

void program_binaries(const Program& program, const Answer& answer) {
  const size_t size = program.devices.size() * sizeof(char*);
  require(answer.target == nullptr || answer.capacity >= size, CL_INVALID_VALUE, "too few pointers");
  for (size_t i = 0; answer.target != nullptr && i < program.devices.size(); ++i) {
    char* target = static_cast<char**>(answer.target)[i];
    if (target != nullptr) binary_for(program, *program.devices[i]).copy(target, std::string::npos);
  }
  if (answer.size_out != nullptr) *answer.size_out = size;
}

void program_info(cl_program handle, cl_program_info name, size_t capacity, void* target, size_t* size) {
  const Program& program = Program::from(handle);
  const Answer answer{capacity, target, size};
  if (machine().settings.device.version >= 300) {
    if (name == CL_PROGRAM_IL) return answer.nothing();
    if (name == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT || name == CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT) {
      return answer.value<cl_bool>(CL_FALSE);
    }
  }
  std::vector<size_t> sizes;
  std::string names;
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return answer.value<cl_uint>(program.references());
    case CL_PROGRAM_CONTEXT:
      return answer.value<cl_context>(program.context->handle());
    case CL_PROGRAM_NUM_DEVICES:
      return answer.value<cl_uint>(program.devices.size());
    case CL_PROGRAM_DEVICES:
      return answer.list(handles_of(program.devices));
    case CL_PROGRAM_SOURCE:
      return answer.text(program.source.value_or(""));
    case CL_PROGRAM_BINARIES:
      return program_binaries(program, answer);
    case CL_PROGRAM_BINARY_SIZES:
      for (const Device* device : program.devices) sizes.push_back(binary_for(program, *device).size());
      return answer.list(sizes);
    case CL_PROGRAM_NUM_KERNELS:
      program.require_executable();
      return answer.value<size_t>(program.built.kernels.size());
    case CL_PROGRAM_KERNEL_NAMES:
      program.require_executable();
      for (const auto& code : program.built.kernels) names += (names.empty() ? "" : ";") + *code->name;
      return answer.text(names);
    default:
      Answer::unknown();
  }
}

void build_info(cl_program handle, cl_device_id device, cl_program_build_info name, size_t capacity,
                void* target, size_t* size) {
  const Program& program = Program::from(handle);
  const bool attempted = program.attempted_on(one_of(program.devices, device));
  const Answer answer{capacity, target, size};
  if (name == CL_PROGRAM_BUILD_STATUS) {
    const cl_build_status status = program.built.status == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    return answer.value<cl_build_status>(attempted ? status : CL_BUILD_NONE);
  }
  if (name == CL_PROGRAM_BUILD_OPTIONS) return answer.text(attempted ? program.options : "");
  if (name == CL_PROGRAM_BUILD_LOG) return answer.text(attempted ? program.built.log : "");
  if (name == CL_PROGRAM_BINARY_TYPE) {
    return answer.value<cl_program_binary_type>(attempted || !program.source ? program.recipe.type : 0);
  }
  const bool modern = machine().settings.device.version >= 300;
  if (modern && name == CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) return answer.value<size_t>(0);
  Answer::unknown();
}

}  // namespace

bool Program::attempted_on(const Device& device) const {
  return std::find(attempted.begin(), attempted.end(), &device) != attempted.end();
}

void Program::require_executable() const {
  require(
      !attempted.empty() && built.status == CL_SUCCESS && recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
      CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
}

void bind_program_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clCreateProgramWithSource, program_from_source);
  ACCORD_BIND(table, clCreateProgramWithBinary, program_from_binary);
  ACCORD_BIND(table, clRetainProgram, Program::retain_call);
  ACCORD_BIND(table, clReleaseProgram, Program::release_call);
  ACCORD_BIND(table, clGetProgramInfo, program_info);
  ACCORD_BIND(table, clGetProgramBuildInfo, build_info);
}

}  // namespace accord::mock
