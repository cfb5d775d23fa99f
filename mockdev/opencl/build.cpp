// Building, compiling and linking.
#include "opencl/entry.hpp"
#include "opencl/program.hpp"

namespace accord::mock {
namespace {

using BuildNotify = void(CL_CALLBACK*)(cl_program, void*);

struct BuildRequest {
  BuildRequest(const Devices& all, cl_uint count, const cl_device_id* list, const char* text,
               BuildNotify callback, void* callback_data)
      : devices(count == 0 ? all : Devices()),
        options(text != nullptr ? text : ""),
        notify(callback),
        data(callback_data) {
    require((count == 0) == (list == nullptr), CL_INVALID_VALUE, "the count does not fit the device list");
    require(notify != nullptr || data == nullptr, CL_INVALID_VALUE, "user data without a callback");
    for (cl_uint i = 0; i < count; ++i) devices.push_back(&one_of(all, list[i]));
  }

  Devices devices;
  std::string options;
  BuildNotify notify;
  void* data;
};

// Returns the status in terms of clBuildProgram.
cl_int run_build(Program& program, const BuildRequest& request, Recipe recipe) {
  Machine& m = machine();
  require(program.kernel_objects == 0, CL_INVALID_OPERATION, "the program still has kernels");
  // Loading a binary costs a real driver next to nothing, which is what kernel caches are for.
  const bool compiles = program.source || program.recipe.type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  const bool fails = inject_build_faults(compiles);
  program.built = fails ? Built{CL_BUILD_PROGRAM_FAILURE, "error: a fault injected by accord-mock\n", {}}
                        : build_recipe(recipe);
  program.options = request.options;
  for (Device* device : request.devices) {
    if (!program.attempted_on(*device)) program.attempted.push_back(device);
  }
  if (program.built.status == CL_SUCCESS) {
    program.recipe = std::move(recipe);
  } else if (program.source) {
    program.recipe = {};
  }
  if (request.notify != nullptr) {
    m.due_callbacks.emplace_back([keep = program.share(), notify = request.notify, data = request.data] {
      notify(keep->handle(), data);
    });
  }
  return program.built.status;
}

void build_program(cl_program handle, cl_uint count, const cl_device_id* list, const char* options,
                   BuildNotify notify, void* data) {
  Program& program = Program::from(handle);
  const BuildRequest request(program.devices, count, list, options, notify, data);
  Recipe recipe = program.recipe;
  if (program.source) recipe = {.units = {{*program.source, request.options}}};
  require(!recipe.units.empty(), CL_INVALID_OPERATION, "the program has neither source nor binary");
  if (!program.source && recipe.type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
    recipe.linked = true;
    recipe.link_options.clear();
  }
  recipe.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  const cl_int status = run_build(program, request, std::move(recipe));
  require(status == CL_SUCCESS, status, "the build log has the reason");
}

void compile_program(cl_program handle, cl_uint count, const cl_device_id* list, const char* options,
                     cl_uint header_count, const cl_program* headers, const char** names, BuildNotify notify,
                     void* data) {
  Program& program = Program::from(handle);
  const BuildRequest request(program.devices, count, list, options, notify, data);
  require((header_count == 0) == (headers == nullptr) && (header_count == 0) == (names == nullptr),
          CL_INVALID_VALUE, "the count does not fit the headers");
  require(program.source.has_value(), CL_INVALID_OPERATION, "the program has no source");
  Recipe::Unit unit{*program.source, request.options};
  for (cl_uint i = 0; i < header_count; ++i) {
    const Program& header = Program::from(headers[i]);
    require(header.source && names[i] != nullptr, CL_INVALID_VALUE, "a header has no source or no name");
    unit.headers.push_back({names[i], *header.source});
  }
  const cl_int status = run_build(program, request, {CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, {unit}});
  require(status != CL_INVALID_BUILD_OPTIONS, CL_INVALID_COMPILER_OPTIONS, "the build log has the reason");
  require(status != CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, "the build log has the reason");
  require(status == CL_SUCCESS, status, "the build log has the reason");
}

cl_program link_program(cl_context handle, cl_uint count, const cl_device_id* list, const char* options,
                        cl_uint input_count, const cl_program* inputs, BuildNotify notify, void* data,
                        cl_int* status_out) {
  Context& context = Context::from(handle);
  const BuildRequest request(context.devices, count, list, options, notify, data);
  require(input_count > 0 && inputs != nullptr, CL_INVALID_VALUE, "no programs to link");
  Recipe recipe{.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE, .linked = true, .link_options = request.options};
  if (request.options.find("-create-library") != std::string::npos)
    recipe.type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
  for (cl_uint i = 0; i < input_count; ++i) {
    const Recipe& input = Program::from(inputs[i]).recipe;
    require(
        input.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT || input.type == CL_PROGRAM_BINARY_TYPE_LIBRARY,
        CL_INVALID_OPERATION, "an input is neither compiled nor a library");
    recipe.units.insert(recipe.units.end(), input.units.begin(), input.units.end());
  }
  const auto program = std::make_shared<Program>(context, request.devices);
  const cl_int status = run_build(*program, request, std::move(recipe));
  require(status != CL_INVALID_BUILD_OPTIONS, CL_INVALID_LINKER_OPTIONS, "the options are not a linker's");
  require(status != CL_COMPILER_NOT_AVAILABLE, CL_LINKER_NOT_AVAILABLE, "PoCL cannot be used");
  // A link that fails still gives a program, for the sake of its log.
  if (status != CL_SUCCESS && status_out != nullptr) *status_out = CL_LINK_PROGRAM_FAILURE;
  return program->publish();
}

}  // namespace

void bind_build_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clBuildProgram, build_program);
  ACCORD_BIND(table, clCompileProgram, compile_program);
  ACCORD_BIND(table, clLinkProgram, link_program);
}

}  // namespace accord::mock
