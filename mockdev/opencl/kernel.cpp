#include "opencl/kernel.hpp"

#include "opencl/answer.hpp"
#include "opencl/entry.hpp"
#include "opencl/pocl.hpp"

namespace accord::mock {
namespace {

cl_kernel create_kernel(cl_program handle, const char* name, cl_int*) {
  Program& program = Program::from(handle);
  program.require_executable();
  require(name != nullptr, CL_INVALID_VALUE, "no name");
  for (const auto& code : program.built.kernels) {
    if (*code->name == name) return std::make_shared<Kernel>(program, code)->publish();
  }
  throw Refusal{CL_INVALID_KERNEL_NAME, "the program has no kernel of this name"};
}

void create_all_kernels(cl_program handle, cl_uint capacity, cl_kernel* target, cl_uint* count) {
  Program& program = Program::from(handle);
  program.require_executable();
  const auto& codes = program.built.kernels;
  require(target == nullptr || capacity >= codes.size(), CL_INVALID_VALUE,
          "too little space for the kernels");
  for (size_t i = 0; target != nullptr && i < codes.size(); ++i) {
    target[i] = std::make_shared<Kernel>(program, codes[i])->publish();
  }
  if (count != nullptr) *count = static_cast<cl_uint>(codes.size());
}

cl_kernel clone_kernel(cl_kernel handle, cl_int*) {
  const Kernel& original = Kernel::from(handle);
  const auto clone = std::make_shared<Kernel>(*original.program, original.code);
  clone->arguments = original.arguments;
  clone->indirect_svm = original.indirect_svm;
  return clone->publish();
}

const Parameter& parameter_of(const Kernel& kernel, cl_uint index) {
  require(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX, "the kernel has fewer arguments");
  return kernel.code->parameters[index];
}

Argument buffer_argument(const Kernel& kernel, size_t size, const void* value) {
  require(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, "the argument is a buffer");
  cl_mem handle = nullptr;
  if (value != nullptr) std::memcpy(&handle, value, size);
  if (handle == nullptr) return {.kind = Argument::Kind::null};
  Buffer& buffer = Buffer::from(handle);
  require(buffer.context == kernel.program->context, CL_INVALID_MEM_OBJECT,
          "the buffer is another context's");
  return {.kind = Argument::Kind::buffer, .buffer = buffer.share(), .handle = handle};
}

void set_argument(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  Kernel& kernel = Kernel::from(handle);
  const Parameter& parameter = parameter_of(kernel, index);
  Argument& argument = kernel.arguments[index];
  require(parameter.type != "sampler_t",
          size == sizeof(cl_sampler) ? CL_INVALID_SAMPLER : CL_INVALID_ARG_SIZE,
          "the device has no samplers");
  require(parameter.access == CL_KERNEL_ARG_ACCESS_NONE, CL_INVALID_MEM_OBJECT, "the device has no images");
  if (parameter.is_pointer()) {
    argument = buffer_argument(kernel, size, value);
  } else if (parameter.space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    require(value == nullptr, CL_INVALID_ARG_VALUE, "local memory takes no value");
    require(size > 0, CL_INVALID_ARG_SIZE, "the size is 0");
    argument = {.kind = Argument::Kind::local, .local_size = size};
  } else {
    require(value != nullptr, CL_INVALID_ARG_VALUE, "no value");
    // Only the compiler knows the size of a type.
    const bool checked =
        (argument.kind == Argument::Kind::value && argument.bytes.size() == size) || machine().exiting;
    cl_kernel native = kernel.code->native.get();
    require(
        checked || (native != nullptr ? pocl().cl->clSetKernelArg(native, index, size, value) == CL_SUCCESS
                                      : size == parameter.size),
        CL_INVALID_ARG_SIZE, "the size is not that of the argument's type");
    argument = {.kind = Argument::Kind::value, .bytes = {static_cast<const char*>(value), size}};
  }
}

void set_svm_argument(cl_kernel handle, cl_uint index, const void* pointer) {
  Kernel& kernel = Kernel::from(handle);
  require(machine().settings.device.svm, CL_INVALID_OPERATION, "the profile has no SVM");
  require(parameter_of(kernel, index).is_pointer(), CL_INVALID_ARG_VALUE, "the argument is not a pointer");
  kernel.arguments[index] = {.kind = pointer != nullptr ? Argument::Kind::svm : Argument::Kind::null,
                             .pointer = pointer};
}

void set_execution_info(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  Kernel& kernel = Kernel::from(handle);
  require(machine().settings.device.svm, CL_INVALID_OPERATION, "the profile has no SVM");
  require(value != nullptr || size == 0, CL_INVALID_VALUE, "no value");
  if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool)) {
    require(*static_cast<const cl_bool*>(value) == CL_FALSE, CL_INVALID_OPERATION,
            "SVM is coarse-grain only");
    return;
  }
  require(name == CL_KERNEL_EXEC_INFO_SVM_PTRS && size % sizeof(void*) == 0, CL_INVALID_VALUE,
          "an unknown name or a wrong size");
  const auto* pointers = static_cast<const void* const*>(value);
  kernel.indirect_svm.assign(pointers, pointers + size / sizeof(void*));
  std::erase(kernel.indirect_svm, nullptr);
}

void kernel_info(cl_kernel handle, cl_kernel_info name, size_t capacity, void* target, size_t* size) {
  const Kernel& kernel = Kernel::from(handle);
  const Answer answer{capacity, target, size};
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
      return answer.text(*kernel.code->name);
    case CL_KERNEL_NUM_ARGS:
      return answer.value<cl_uint>(kernel.arguments.size());
    case CL_KERNEL_REFERENCE_COUNT:
      return answer.value<cl_uint>(kernel.references());
    case CL_KERNEL_CONTEXT:
      return answer.value<cl_context>(kernel.program->context->handle());
    case CL_KERNEL_PROGRAM:
      return answer.value<cl_program>(kernel.program->handle());
    case CL_KERNEL_ATTRIBUTES:
      return answer.text(kernel.code->attributes);
    default:
      Answer::unknown();
  }
}

void argument_info(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t capacity, void* target,
                   size_t* size) {
  const Kernel& kernel = Kernel::from(handle);
  const Parameter& parameter = parameter_of(kernel, index);
  const auto& units = kernel.program->recipe.units;
  require(std::any_of(units.begin(), units.end(),
                      [](const Recipe::Unit& unit) {
                        return unit.options.find("-cl-kernel-arg-info") != std::string::npos;
                      }),
          CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the program was built without -cl-kernel-arg-info");
  const Answer answer{capacity, target, size};
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return answer.value<cl_kernel_arg_address_qualifier>(parameter.space);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return answer.value<cl_kernel_arg_access_qualifier>(parameter.access);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return answer.value<cl_kernel_arg_type_qualifier>(parameter.qualifiers);
    case CL_KERNEL_ARG_TYPE_NAME:
      return answer.text(parameter.type);
    case CL_KERNEL_ARG_NAME:
      return answer.text(parameter.name);
    default:
      Answer::unknown();
  }
}

void work_group_info(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name, size_t capacity,
                     void* target, size_t* size) {
  const Kernel& kernel = Kernel::from(handle);
  if (device != nullptr || kernel.program->devices.size() > 1) one_of(kernel.program->devices, device);
  const DeviceSettings& settings = machine().settings.device;
  const Answer answer{capacity, target, size};
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return answer.value<size_t>(settings.max_work_group_size);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return answer.value<std::array<size_t, 3>>(kernel.code->required_group);
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return answer.value<cl_ulong>(kernel.local_memory());
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return answer.value<size_t>(preferred_group_multiple(settings));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return answer.value<cl_ulong>(0);
    default:
      Answer::unknown();
  }
}

}  // namespace

Kernel::Kernel(Program& owner, std::shared_ptr<KernelCode> compiled)
    : ObjectOf(owner.context->home()),
      program(owner.share()),
      code(std::move(compiled)),
      arguments(code->parameters.size()) {
  ++program->kernel_objects;
}

cl_ulong Kernel::local_memory() const {
  cl_ulong total = code->local_memory;
  for (const Argument& argument : arguments) total += std::min<cl_ulong>(argument.local_size, 1ULL << 40);
  return total;
}

void bind_kernel_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clCreateKernel, create_kernel);
  ACCORD_BIND(table, clCreateKernelsInProgram, create_all_kernels);
  ACCORD_BIND(table, clCloneKernel, clone_kernel);
  ACCORD_BIND(table, clRetainKernel, Kernel::retain_call);
  ACCORD_BIND(table, clReleaseKernel, Kernel::release_call);
  ACCORD_BIND(table, clSetKernelArg, set_argument);
  ACCORD_BIND(table, clSetKernelArgSVMPointer, set_svm_argument);
  ACCORD_BIND(table, clSetKernelExecInfo, set_execution_info);
  ACCORD_BIND(table, clGetKernelInfo, kernel_info);
  ACCORD_BIND(table, clGetKernelArgInfo, argument_info);
  ACCORD_BIND(table, clGetKernelWorkGroupInfo, work_group_info);
}

}  // namespace accord::mock
