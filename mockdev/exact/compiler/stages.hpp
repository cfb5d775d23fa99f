// The stages of a compilation, in their order. Clang compiles for NVPTX, so that a kernel is what a GPU would
// get; the result is instrumented before any optimisation can move or drop an access, and runs on the host.
#pragma once

#include <filesystem>

#include "exact/compiler/ir.hpp"

namespace accord::mock::exact {

// front_end.cpp. `scratch` is a folder for clang's files.
std::string expand_includes(const Unit& unit, const std::filesystem::path& scratch);
LLVMModuleRef translate(const std::vector<Unit>& units, const std::filesystem::path& scratch,
                        std::string& log);
std::vector<Signature> signatures_in(LLVMModuleRef module);

// Starts the scratch folder anew, with the unit's headers in its folder `headers`.
void write_headers(const Unit& unit, const std::filesystem::path& scratch);

// cuda.cpp, in place of front_end.cpp.
std::string translate_cuda(const Unit& unit, const std::filesystem::path& scratch, std::string& log);
LLVMModuleRef read_cuda_module(const std::string& text);
std::vector<Variable> device_variables_in(LLVMModuleRef module);
Signature adapt_cuda_kernel(LLVMModuleRef module, const std::string& name);
// For what flatten returns.
bool follows_pointers(LLVMModuleRef module, const Values& functions);

// narrow.cpp. Clang reads and writes a whole vector for one of its components, which would invent races.
void narrow_vector_accesses(LLVMModuleRef module);

// builtins.cpp. Replaces inline PTX, and the built-in functions that concern the engine.
void lower_builtins(LLVMModuleRef module);

// flatten.cpp. Leaves the kernel with all that it calls inlined, so that pointers can be followed to their
// origin. Returns the functions to instrument, the kernel first.
Values flatten(LLVMModuleRef module, const std::string& kernel);

void set_inlining(Value function, bool wanted);
// An attribute of a function that the C library has.
inline constexpr const char* kFromHostLibrary = "accord-host";

// steps.cpp. Gives each operation of a warp its position, and adds steps between accesses if asked.
void place_steps(LLVMModuleRef module, const Values& functions, bool in_step);

// instrument.cpp
void instrument(LLVMModuleRef module, const Values& functions, Description& description);

// back_end.cpp
void add_exported_arrays(LLVMModuleRef module);
void emit(LLVMModuleRef module, Value kernel, const std::filesystem::path& scratch,
          const std::filesystem::path& output);

// Between lower_builtins and instrument, calls of these stand for the hooks that need a site.
inline constexpr const char* kBarrierCall = "accord.barrier";
inline constexpr const char* kWarpCall = "accord.warp";

}  // namespace accord::mock::exact
