#include "cuda/runtime/module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>
#include <fstream>
#include <sstream>

#include "cuda/runtime/device.hpp"
#include "cuda/runtime/entry.hpp"
#include "host/fault_points.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

// How the stand-in toolkit's code starts. Of any other, no more than this is read.
constexpr std::string_view kCodeStart = "; ModuleID";

struct FatBinary {
  std::uint32_t magic, version;
  const char* code;
};

// What a program's constructors register. They run before main, when the machine must not start yet.
struct Registry {
  struct File {
    const char* code;
    std::shared_ptr<Module> module = {};
  };
  struct Symbol {
    File* file;
    std::string name;
    KernelPtr kernel = {};
  };

  std::mutex mutex;  // taken after the machine's
  std::map<const void*, Symbol> kernels, variables;
};

Registry& registry() {
  static Registry& all = *new Registry;
  return all;
}

struct LoadedModule {
  std::shared_ptr<Module> module;
  std::map<std::string, void*> functions = {};
};

auto& loaded_modules() {
  static auto& handles = *new Handles<LoadedModule, void*>("a module");
  return handles;
}

auto& loaded_kernels() {
  static auto& handles = *new Handles<Kernel, void*>("a kernel", [] {
    throw Refusal{cudaErrorInvalidResourceHandle, "not a kernel of this program"};
  });
  return handles;
}

// "sum<3>" for "void sum<3>(double*)".
std::string plain_name(const std::string& symbol) {
  std::string name = boost::core::demangle(symbol.c_str());
  int depth = 0;
  for (std::size_t i = name.size(); name.ends_with(')') && i-- > 0;) {
    depth += name[i] == ')' ? 1 : name[i] == '(' ? -1 : 0;
    if (depth > 0) continue;
    name.resize(i);
    break;
  }
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::shared_ptr<Module> module_from(const char* code) {
  if (std::strncmp(code, kCodeStart.data(), kCodeStart.size()) == 0) return std::make_shared<Module>(code);
  machine().journal.report(
      {.id = "KERNEL-NOT-RUN",
       .message = "the program's kernels were built with a real toolkit, whose code the mock does not read",
       .cure = "Rebuild them with accord-cudacc or accord-hipcc. With CMake, pass "
               "-DCMAKE_TOOLCHAIN_FILE=PREFIX/share/accord/cuda.cmake, or hip.cmake, to a new build folder.",
       .steps = {{"use", "by the host", current_call(), current_site()->frames()}}});
  throw Refusal{cudaErrorNoKernelImageForDevice, "the code is not the stand-in toolkit's"};
}

const std::shared_ptr<Module>& module_of(Registry::File& file) {
  if (!file.module) file.module = module_from(file.code);
  return file.module;
}

void load_data(void** handle, const void* image) {
  void*& place = result(handle);
  require_value(image != nullptr, "no image");
  place = loaded_modules().add(
      std::make_shared<LoadedModule>(LoadedModule{module_from(static_cast<const char*>(image))}));
}

// The one option that the headers have is a hint.
void load_with_options(void** handle, const void* image, unsigned count, const int* options, void**) {
  require(count == 0 || (options != nullptr && std::count(options, options + count, 0) == count),
          cudaErrorNotSupported, "the mock has no such option");
  load_data(handle, image);
}

void load_file(void** handle, const char* path) {
  require_value(path != nullptr, "no path");
  std::ifstream file(path);
  require(file.good(), cudaErrorFileNotFound, "the file cannot be read");
  std::ostringstream code;
  code << file.rdbuf();
  load_data(handle, code.str().c_str());
}

void unload(void* handle) {
  const std::shared_ptr<LoadedModule> loaded = loaded_modules().at(handle);
  for (const auto& [name, function] : loaded->functions) loaded_kernels().remove(function);
  loaded->module->free_variables();
  loaded_modules().remove(handle);
}

void get_function(void** function, void* handle, const char* name) {
  const std::shared_ptr<LoadedModule> loaded = loaded_modules().at(handle);
  void*& place = result(function);
  require_value(name != nullptr, "no name");
  require(loaded->module->has_kernel(name), cudaErrorSymbolNotFound, "the module has no such kernel");
  void*& known = loaded->functions[name];
  if (known == nullptr) known = loaded_kernels().add(std::make_shared<Kernel>(loaded->module, name));
  place = known;
}

void get_global(void** pointer, size_t* size, void* handle, const char* name) {
  require_value(name != nullptr, "no name");
  const Buffer* buffer = loaded_modules().at(handle)->module->variable(name);
  require(buffer != nullptr, cudaErrorSymbolNotFound, "the module has no such variable");
  if (pointer != nullptr) *pointer = buffer->storage().data;
  if (size != nullptr) *size = buffer->storage().size;
}

void get_symbol_address(void** pointer, const void* symbol) {
  result(pointer) = variable_of(symbol).storage().data;
}
void get_symbol_size(size_t* size, const void* symbol) { result(size) = variable_of(symbol).storage().size; }

}  // namespace

exact::Module Module::compile(const std::string& kernel, bool in_step) const {
  const KernelRunnerScope scope;
  exact::Unit unit = unit_;
  unit.in_step = in_step;
  return kernel_compiler().compile({unit}, kernel);
}

bool Module::has_kernel(const std::string& symbol) const {
  return unit_.text.find("@" + symbol + ", !\"kernel\"") != std::string::npos;
}

const Buffer* Module::variable(const std::string& symbol) {
  const Device& device = current_device();
  const auto known = instances_.find({device.index, symbol});
  if (known != instances_.end() && known->second.resets == device.resets)
    return buffer_at(known->second.address);
  if (!variables_) {
    const KernelRunnerScope scope;
    variables_ = kernel_compiler().describe({unit_}).variables;
  }
  const auto found = std::ranges::find(*variables_, symbol, &exact::Variable::name);
  if (found == variables_->end() || found->size == 0) return nullptr;
  const Buffer& buffer = allocate_variable(found->size);
  Storage& storage = buffer.storage();
  constexpr std::byte kZero{};
  storage.pages->fill(storage.data, storage.size, {&kZero, 1});
  std::ranges::copy(std::as_bytes(std::span(found->initial)), storage.data);
  instances_[{device.index, symbol}] = {storage.data, device.resets};
  return &buffer;
}

void Module::free_variables() {
  for (const auto& [key, instance] : std::exchange(instances_, {})) {
    if (instance.resets == device_at(key.first).resets) free_variable(instance.address);
  }
}

Kernel::Kernel(std::shared_ptr<Module> owner, std::string mangled)
    : module(std::move(owner)),
      symbol(std::move(mangled)),
      name(std::make_shared<const std::string>(plain_name(symbol))),
      exact{.compile = {}, .sole_engine = true} {}

const exact::Description& Kernel::description() {
  if (!exact.module) exact.module = module->compile(symbol, false);
  const exact::Description& found = exact.module->description;
  if (found.problem.empty()) return found;
  machine().journal.report(
      {.id = "KERNEL-NOT-RUN",
       .message = fmt::format("kernel {} cannot run on the mock: {}", *name, found.problem),
       .steps = {{"launch", "by the host", current_call(), current_site()->frames()}}});
  throw Refusal{cudaErrorNotSupported, "the engine cannot run the kernel"};
}

void Kernel::put_in_step() { exact.module = module->compile(symbol, true); }

KernelPtr kernel_of(const void* function) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().kernels.find(function);
  if (found == registry().kernels.end()) return loaded_kernels().at(const_cast<void*>(function));
  Registry::Symbol& symbol = found->second;
  if (!symbol.kernel) symbol.kernel = std::make_shared<Kernel>(module_of(*symbol.file), symbol.name);
  return symbol.kernel;
}

const Buffer& variable_of(const void* symbol) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().variables.find(symbol);
  const Buffer* buffer = found != registry().variables.end()
                             ? module_of(*found->second.file)->variable(found->second.name)
                             : nullptr;
  require(buffer != nullptr, cudaErrorInvalidSymbol,
          "not a variable of the device, or one that starts with an address");
  return *buffer;
}

ACCORD_TWINS(GetSymbolAddress, get_symbol_address, 2)
ACCORD_TWINS(GetSymbolSize, get_symbol_size, 2)
#define ACCORD_DRIVER_TWINS(name, function, count) \
  ACCORD_EXPORT(cu##name, function, count) ACCORD_EXPORT(hip##name, function, count)
ACCORD_DRIVER_TWINS(ModuleLoad, load_file, 2)
ACCORD_DRIVER_TWINS(ModuleLoadData, load_data, 2)
ACCORD_DRIVER_TWINS(ModuleLoadDataEx, load_with_options, 5)
ACCORD_DRIVER_TWINS(ModuleUnload, unload, 1)
ACCORD_DRIVER_TWINS(ModuleGetFunction, get_function, 3)
ACCORD_DRIVER_TWINS(ModuleGetGlobal, get_global, 4)
#undef ACCORD_DRIVER_TWINS

// The code that clang makes calls these.
ACCORD_PUBLIC void* __cudaRegisterFatBinary(const void* binary) {
  return new Registry::File{static_cast<const FatBinary*>(binary)->code};
}

ACCORD_PUBLIC void __cudaRegisterFatBinaryEnd(void*) {}

ACCORD_PUBLIC void __cudaRegisterFunction(void* file, const void* function, const char*, const char* name) {
  const std::lock_guard lock(registry().mutex);
  registry().kernels[function] = {static_cast<Registry::File*>(file), name};
}

ACCORD_PUBLIC void __cudaRegisterVar(void* file, const void* variable, const char*, const char* name) {
  const std::lock_guard lock(registry().mutex);
  registry().variables[variable] = {static_cast<Registry::File*>(file), name};
}

ACCORD_PUBLIC void __cudaUnregisterFatBinary(void* file) {
  const std::lock_guard lock(registry().mutex);
  for (auto* symbols : {&registry().kernels, &registry().variables})
    std::erase_if(*symbols, [file](const auto& entry) { return entry.second.file == file; });
  delete static_cast<Registry::File*>(file);
}

// Only nvcc's code has this one. It must link, to be told at its first launch how to rebuild.
ACCORD_PUBLIC char __cudaInitModule(void*) { return 0; }

}  // namespace accord::mock::cuda
