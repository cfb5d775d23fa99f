// accord-kernel-compiler FOLDER: answers the request in that folder. Only the exact engine runs it.
#include <csignal>
#include <cstdio>

#include "exact/compiler/stages.hpp"
#include "support/files.hpp"

namespace accord::mock::exact {
namespace {

void answer_for_cuda(const Request& request, const std::filesystem::path& folder, Description& description) {
  const Unit& unit = request.units.front();
  if (request.task == Request::Task::expand)
    return description.expanded.push_back(translate_cuda(unit, folder / "scratch", description.log));
  LLVMModuleRef module = read_cuda_module(unit.text);
  if (request.task == Request::Task::describe) {
    description.variables = device_variables_in(module);
    return;
  }
  Signature& signature = description.kernels.emplace_back(adapt_cuda_kernel(module, request.kernel));
  const Values functions = flatten(module, request.kernel);
  signature.follows_pointers = follows_pointers(module, functions);
  place_steps(module, functions, description.in_step = unit.in_step);
  instrument(module, functions, description);
  std::filesystem::create_directories(folder / "scratch");
  emit(module, functions.front(), folder / "scratch", folder / kCodeFile);
}

void answer(const Request& request, const std::filesystem::path& folder, Description& description) {
  if (!request.units.empty() && request.units.front().language != Language::opencl)
    return answer_for_cuda(request, folder, description);
  const std::filesystem::path scratch = folder / "scratch";
  if (request.task == Request::Task::expand) {
    for (const Unit& unit : request.units) description.expanded.push_back(expand_includes(unit, scratch));
    return;
  }
  LLVMModuleRef module = translate(request.units, scratch, description.log);
  description.kernels = signatures_in(module);
  if (request.task == Request::Task::describe) return;
  std::erase_if(description.kernels, [&](const Signature& other) { return other.name != request.kernel; });
  if (description.kernels.empty()) throw Unsupported("the source has no kernel " + request.kernel);
  const Values functions = flatten(module, request.kernel);
  instrument(module, functions, description);
  emit(module, functions.front(), scratch, folder / kCodeFile);
}

void serve(const std::filesystem::path& folder) {
  const std::optional<Request> request = read_request(folder / kRequestFile);
  if (!request) throw std::runtime_error("cannot read the request in " + folder.string());
  Description description;
  try {
    answer(*request, folder, description);
  } catch (const Unsupported& cause) {
    description.problem = cause.what();
  }
  std::filesystem::remove_all(folder / "scratch");
  std::filesystem::remove(folder / kRequestFile);
  support::write_file(folder / kDescriptionFile, encode(description));
}

}  // namespace
}  // namespace accord::mock::exact

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("this program is a part of accord-mock, and of no use by itself");
    // The client may have ignored it, and then clang could not be waited for.
    std::signal(SIGCHLD, SIG_DFL);
    LLVMContextSetOpaquePointers(LLVMGetGlobalContext(), 1);
    accord::mock::exact::serve(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
