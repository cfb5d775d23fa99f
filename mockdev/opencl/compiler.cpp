#include "opencl/compiler.hpp"

#include <fmt/format.h>

#include "host/machine.hpp"
#include "opencl/pocl.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

using NativeProgram = std::shared_ptr<_cl_program>;

// Hides from the source what PoCL has and the profile lacks, and makes its use an error.
std::string preamble(const DeviceSettings& device) {
  std::string text =
      fmt::format("#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ {}\n", device.version);
  const auto hide = [&text](std::initializer_list<const char*> macros) {
    for (const char* macro : macros) text += fmt::format("#undef {}\n", macro);
  };
  hide({"cl_khr_fp16", "cl_khr_subgroups", "cl_khr_3d_image_writes", "cl_khr_spir", "cl_ext_float_atomics",
        "__IMAGE_SUPPORT__", "__opencl_c_images", "__opencl_c_subgroups"});
  if (!device.fp64) {
    hide({"cl_khr_fp64", "__opencl_c_fp64"});
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
      text += fmt::format("#define double{0} double{0}_needs_cl_khr_fp64\n", width);
    }
  }
  if (!device.int64_atomics) {
    hide({"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
    // The same names take 32-bit operands, which stay allowed.
    for (const char* op : {"add", "sub", "xchg", "inc", "dec", "cmpxchg", "min", "max", "and", "or", "xor"}) {
      text += fmt::format(
          "#undef atom_{0}\n#define atom_{0}(p, args...) ({{ _Static_assert(sizeof *(p) == 4, "
          "\"a 64-bit atom_{0} needs cl_khr_int64_base_atomics\"); atomic_{0}(p, ##args); }})\n",
          op);
    }
    for (const char* type : {"long", "ulong", "double"}) {
      text += fmt::format("#define atomic_{0} atomic_{0}_needs_cl_khr_int64_base_atomics\n", type);
    }
  }
  if (device.compute_capability > 0) text += "#define __NV_CL_C_VERSION 120\n";
  return text;
}

// For the calls whose last three arguments ask for text.
template <class Query, class... Subject>
std::string native_text(Query query, Subject... subject) {
  size_t size = 0;
  if (query(subject..., 0, nullptr, &size) != CL_SUCCESS || size == 0) return {};
  std::string text(size, '\0');
  query(subject..., size, text.data(), nullptr);
  text.resize(std::char_traits<char>::length(text.c_str()));
  return text;
}

NativeProgram own_program(cl_program program) {
  return {program, [](cl_program p) {
            if (p != nullptr && !machine().exiting) pocl().cl->clReleaseProgram(p);
          }};
}

NativeProgram native_source(const std::string& source) {
  const char* text = source.c_str();
  return own_program(pocl().cl->clCreateProgramWithSource(pocl().context, 1, &text, nullptr, nullptr));
}

void record_result(Built& built, const NativeProgram& program, cl_int status) {
  const Pocl& p = pocl();
  if (program) {
    built.log += native_text(p.cl->clGetProgramBuildInfo, program.get(), p.device, CL_PROGRAM_BUILD_LOG);
  }
  if (status == CL_SUCCESS) return;
  const bool options = status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
                       status == CL_INVALID_LINKER_OPTIONS;
  built.status = options ? CL_INVALID_BUILD_OPTIONS : CL_BUILD_PROGRAM_FAILURE;
}

bool asks_for(const Recipe::Unit& unit, const char* option) {
  return unit.options.find(option) != std::string::npos;
}

NativeProgram translate_unit(const Recipe::Unit& unit, bool whole, Built& built) {
  const Pocl& p = pocl();
  const DeviceSettings& device = machine().settings.device;
  // The argument information tells which arguments are buffers, and which of those are const.
  const std::string options =
      unit.options + (asks_for(unit, "-cl-std=") ? "" : " -cl-std=CL1.2") + " -cl-kernel-arg-info";
  NativeProgram program = native_source(preamble(device) + "#line 1\n" + unit.source);
  if (whole) {
    record_result(built, program,
                  p.cl->clBuildProgram(program.get(), 0, nullptr, options.c_str(), nullptr, nullptr));
    return program;
  }
  std::vector<NativeProgram> owned;
  std::vector<cl_program> headers;
  std::vector<const char*> names;
  for (const Recipe::Header& header : unit.headers) {
    headers.push_back(owned.emplace_back(native_source(header.source + "\n")).get());
    names.push_back(header.name.c_str());
  }
  record_result(built, program,
                p.cl->clCompileProgram(program.get(), 0, nullptr, options.c_str(), headers.size(),
                                       headers.empty() ? nullptr : headers.data(),
                                       names.empty() ? nullptr : names.data(), nullptr, nullptr));
  return program;
}

NativeProgram translate_recipe(const Recipe& recipe, Built& built) {
  const bool executable = recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  if (!recipe.linked) return translate_unit(recipe.units.front(), executable, built);
  std::vector<NativeProgram> owned;
  std::vector<cl_program> objects;
  for (const Recipe::Unit& unit : recipe.units) {
    objects.push_back(owned.emplace_back(translate_unit(unit, false, built)).get());
    if (built.status != CL_SUCCESS) return nullptr;
  }
  const auto link = [&](const char* options) {
    cl_int status = CL_SUCCESS;
    NativeProgram program = own_program(pocl().cl->clLinkProgram(
        pocl().context, 0, nullptr, options, objects.size(), objects.data(), nullptr, nullptr, &status));
    record_result(built, program, status);
    return program;
  };
  // PoCL withholds argument information after a link with options. They only permit optimisations, so one
  // link checks them and another makes the executable.
  if (!recipe.link_options.empty()) link(recipe.link_options.c_str());
  return executable && built.status == CL_SUCCESS ? link(nullptr) : nullptr;
}

std::shared_ptr<KernelCode> describe_kernel(cl_kernel kernel) {
  const Pocl& p = pocl();
  auto code = std::make_shared<KernelCode>();
  code->native = {kernel, [](cl_kernel k) {
                    if (!machine().exiting) pocl().cl->clReleaseKernel(k);
                  }};
  code->name =
      std::make_shared<std::string>(native_text(p.cl->clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME));
  code->attributes = native_text(p.cl->clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES);
  p.cl->clGetKernelWorkGroupInfo(kernel, p.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                 sizeof code->required_group, code->required_group.data(), nullptr);
  p.cl->clGetKernelWorkGroupInfo(kernel, p.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof code->local_memory,
                                 &code->local_memory, nullptr);
  cl_uint count = 0;
  p.cl->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  for (cl_uint i = 0; i < count; ++i) {
    Parameter& parameter = code->parameters.emplace_back();
    const auto ask = [&](cl_kernel_arg_info name, auto& value) {
      p.cl->clGetKernelArgInfo(kernel, i, name, sizeof value, &value, nullptr);
    };
    parameter.name = native_text(p.cl->clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME);
    parameter.type = native_text(p.cl->clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
    ask(CL_KERNEL_ARG_ADDRESS_QUALIFIER, parameter.space);
    ask(CL_KERNEL_ARG_ACCESS_QUALIFIER, parameter.access);
    ask(CL_KERNEL_ARG_TYPE_QUALIFIER, parameter.qualifiers);
  }
  return code;
}

Built build_with_pocl(const Recipe& recipe) {
  const std::string problem = machine().exiting ? "the process is exiting" : pocl().problem;
  if (!problem.empty()) {
    machine().journal.report({.id = "NO-COMPILER",
                              .level = Level::warning,
                              .message = "kernels need PoCL, which cannot be used: " + problem,
                              .cure = "Install PoCL, or set ACCORD_MOCK_POCL to the path of its library."});
    return {CL_COMPILER_NOT_AVAILABLE, "PoCL cannot be used: " + problem + "\n", {}};
  }
  Built built;
  with_pocl(true, [&] {
    const NativeProgram program = translate_recipe(recipe, built);
    if (built.status != CL_SUCCESS || recipe.type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) return;
    cl_uint count = 0;
    pocl().cl->clCreateKernelsInProgram(program.get(), 0, nullptr, &count);
    std::vector<cl_kernel> kernels(count);
    if (count > 0) pocl().cl->clCreateKernelsInProgram(program.get(), count, kernels.data(), nullptr);
    for (cl_kernel kernel : kernels) built.kernels.push_back(describe_kernel(kernel));
  });
  return built;
}

std::vector<exact::Unit> exact_units(const Recipe& recipe) {
  std::vector<exact::Unit> units;
  for (const Recipe::Unit& unit : recipe.units) {
    exact::Unit& made = units.emplace_back(exact::Unit{unit.source, unit.options});
    made.prelude = preamble(machine().settings.device);
    for (const Recipe::Header& header : unit.headers) made.headers.emplace(header.name, header.source);
  }
  return units;
}

Parameter parameter_from(const exact::Signature::Parameter& given) {
  constexpr std::array<cl_kernel_arg_address_qualifier, 4> kSpaces = {
      CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_CONSTANT,
      CL_KERNEL_ARG_ADDRESS_LOCAL};
  Parameter parameter{given.name, given.type, kSpaces.at(static_cast<size_t>(given.space)),
                      CL_KERNEL_ARG_ACCESS_NONE};
  for (const auto& [word, bit] : {std::pair{"const", CL_KERNEL_ARG_TYPE_CONST},
                                  {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                                  {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE}}) {
    if (given.qualifiers.find(word) != std::string::npos) parameter.qualifiers |= bit;
  }
  parameter.size = given.size;
  return parameter;
}

Built build_for_exact_engine(const std::vector<exact::Unit>& units, bool executable) {
  const exact::Description description = kernel_compiler().describe(units);
  if (!description.problem.empty())
    return {CL_BUILD_PROGRAM_FAILURE, description.log + description.problem + "\n", {}};
  Built built{CL_SUCCESS, description.log, {}};
  if (!executable) return built;
  for (const exact::Signature& signature : description.kernels) {
    KernelCode& code = *built.kernels.emplace_back(std::make_shared<KernelCode>());
    code.name = std::make_shared<std::string>(signature.name);
    code.required_group = signature.required_group;
    code.local_memory = signature.local_memory;
    std::ranges::transform(signature.parameters, std::back_inserter(code.parameters), parameter_from);
  }
  return built;
}

// Empty if the text numbers its lines itself.
std::string line_of(const std::string& source, unsigned number) {
  const std::vector<std::string> lines = support::split(source, '\n');
  return number <= lines.size() && source.find("#line") == std::string::npos ? lines[number - 1] : "";
}

}  // namespace

std::vector<std::string> device_extensions(const Settings& settings) {
  const DeviceSettings& device = settings.device;
  std::vector<std::string> names = {"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
                                    "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
                                    "cl_khr_local_int32_extended_atomics"};
  if (device.fp64) names.emplace_back("cl_khr_fp64");
  if (device.int64_atomics)
    names.insert(names.end(), {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
  if (device.compute_capability > 0) names.emplace_back("cl_nv_device_attribute_query");
  if (settings.driver.pin_in_device_memory) names.emplace_back("cl_intel_mem_force_host_memory");
  return names;
}

Built build_recipe(const Recipe& recipe) {
  const Settings& settings = machine().settings;
  for (const Recipe::Unit& unit : recipe.units) {
    if (settings.device.version < 300 && (asks_for(unit, "-cl-std=CL2") || asks_for(unit, "-cl-std=CL3")))
      return {CL_BUILD_PROGRAM_FAILURE, "error: the device supports no OpenCL C above 1.2\n", {}};
  }
  // PoCL knows no PTX.
  const bool sole_engine = settings.device.compute_capability > 0;
  const auto units = std::make_shared<std::vector<exact::Unit>>(exact_units(recipe));
  Built built = sole_engine ? Built() : build_with_pocl(recipe);
  if (built.status != CL_SUCCESS) return built;
  if (sole_engine || settings.kernels.engine != KernelEngine::fast) kernel_compiler().expand(*units);
  if (sole_engine) built = build_for_exact_engine(*units, recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  // A line's number does not tell its unit.
  const auto source = std::make_shared<std::string>(recipe.units.size() == 1 ? recipe.units[0].source : "");
  for (const std::shared_ptr<KernelCode>& code : built.kernels) {
    code->exact = {[units, name = code->name] { return kernel_compiler().compile(*units, *name); },
                   [source](unsigned number) { return line_of(*source, number); }, sole_engine};
  }
  return built;
}

}  // namespace accord::mock
