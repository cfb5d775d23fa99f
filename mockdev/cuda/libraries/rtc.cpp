// Compilation at run time, by the stand-in toolkit's compiler.
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <set>

#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/handles.hpp"
#include "host/fault_points.hpp"
#include "host/kernel_runs.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

struct RtcProgram {
  exact::Unit unit;
  std::map<std::string, std::string> names;  // expressions, and their symbols once it is compiled
  std::string log, code;
};

void require_rtc(bool condition, nvrtcResult status, const char* reason) {
  if (!condition) throw LibraryRefusal{{status, reason}};
}

auto& rtc_programs() {
  static auto& handles = *new Handles<RtcProgram, nvrtcProgram>(
      "a program", [] { require_rtc(false, NVRTC_ERROR_INVALID_PROGRAM, "not a live program"); });
  return handles;
}

void get_rtc_version(int* major, int* minor) {
  result(major) = spelling().hip ? 6 : 13;
  result(minor) = spelling().hip ? 3 : 0;
}

void create_rtc_program(nvrtcProgram* handle, const char* source, const char* name, int count,
                        const char* const* headers, const char* const* header_names) {
  nvrtcProgram& place = result(handle);
  require_value(
      source != nullptr && count >= 0 && (count == 0 || (headers != nullptr && header_names != nullptr)),
      "the source or the headers are missing");
  const auto program = std::make_shared<RtcProgram>();
  program->unit.language = spelling().hip ? exact::Language::hip : exact::Language::cuda;
  program->unit.text =
      fmt::format("#line 1 {:?}\n{}\n", name != nullptr && *name != '\0' ? name : "default_program", source);
  for (int i = 0; i < count; ++i) {
    require_value(headers[i] != nullptr && header_names[i] != nullptr, "a header or its name is missing");
    program->unit.headers[header_names[i]] = headers[i];
  }
  place = rtc_programs().add(program);
}

void destroy_rtc_program(nvrtcProgram* handle) {
  require_rtc(handle != nullptr, NVRTC_ERROR_INVALID_PROGRAM, "no program");
  rtc_programs().remove(*handle);
  *handle = nullptr;
}

void add_name(nvrtcProgram handle, const char* expression) {
  const auto program = rtc_programs().at(handle);
  require_value(expression != nullptr, "no expression");
  require_rtc(program->code.empty(), NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
              "it is compiled already");
  program->names[expression];
}

// A variable that holds an expression's address instantiates it, and its line of the code has the symbol.
std::string symbol_held_by(const std::string& code, std::size_t number) {
  const std::size_t line = code.find(fmt::format("\n@__accord_name_{} = ", number));
  const std::size_t start = line == std::string::npos ? line : code.find('@', line + 2);
  if (start >= code.find('\n', line + 1)) return "";
  return code.substr(start + 1, code.find_first_of(" ,\n", start) - start - 1);
}

void compile_rtc_program(nvrtcProgram handle, int count, const char* const* options) {
  const auto program = rtc_programs().at(handle);
  require_value(
      count == 0 || (count > 0 && options != nullptr && std::count(options, options + count, nullptr) == 0),
      "an option is missing");
  exact::Unit unit = program->unit;
  for (int i = 0; i < count; ++i) unit.options += std::string(options[i]) + "\n";
  std::size_t number = 0;
  for (const auto& [expression, symbol] : program->names)
    unit.text +=
        fmt::format("__device__ const void* __accord_name_{} = (const void*)({});\n", number++, expression);
  program->code.clear();
  program->log = "error: an injected fault\n";
  require_rtc(!inject_build_faults(true), NVRTC_ERROR_COMPILATION, "an injected fault");

  const KernelRunnerScope scope;
  exact::Description made = kernel_compiler().translate(unit);
  program->log = made.log.empty() ? made.problem : made.log;
  require_rtc(made.problem.empty(), NVRTC_ERROR_COMPILATION, "the source has an error");
  program->code = std::move(made.expanded.at(0));
  number = 0;
  for (auto& [expression, symbol] : program->names) symbol = symbol_held_by(program->code, number++);
}

void get_lowered_name(nvrtcProgram handle, const char* expression, const char** name) {
  const auto program = rtc_programs().at(handle);
  require_value(expression != nullptr, "no expression");
  require_rtc(!program->code.empty(), NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, "it is not compiled");
  const auto found = program->names.find(expression);
  require_rtc(found != program->names.end() && !found->second.empty(), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
              "the expression was not added, or names nothing");
  result(name) = found->second.c_str();
}

template <std::string RtcProgram::*Text>
void get_text_size(nvrtcProgram handle, size_t* size) {
  result(size) = (*rtc_programs().at(handle).*Text).size() + 1;
}

template <std::string RtcProgram::*Text>
void get_text(nvrtcProgram handle, char* target) {
  const std::string& text = *rtc_programs().at(handle).*Text;
  std::copy_n(text.c_str(), text.size() + 1, &result(target));
}

const char* rtc_error_name(int code, const char* prefix) {
  constexpr std::array kNames = {"SUCCESS",
                                 "ERROR_OUT_OF_MEMORY",
                                 "ERROR_PROGRAM_CREATION_FAILURE",
                                 "ERROR_INVALID_INPUT",
                                 "ERROR_INVALID_PROGRAM",
                                 "ERROR_INVALID_OPTION",
                                 "ERROR_COMPILATION",
                                 "ERROR_BUILTIN_OPERATION_FAILURE",
                                 "ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                 "ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                 "ERROR_NAME_EXPRESSION_NOT_VALID",
                                 "ERROR_INTERNAL_ERROR",
                                 "ERROR unknown"};
  const EntryLock lock("nvrtcGetErrorString");
  static auto& texts = *new std::set<std::string>;
  return texts.insert(prefix + std::string(kNames[std::min<std::size_t>(code, kNames.size() - 1)]))
      .first->c_str();
}

}  // namespace

#define ACCORD_RTC_TWINS(name, twin, function, count) \
  ACCORD_EXPORT(nvrtc##name, function, count) ACCORD_EXPORT(hiprtc##twin, function, count)
ACCORD_RTC_TWINS(Version, Version, get_rtc_version, 2)
ACCORD_RTC_TWINS(CreateProgram, CreateProgram, create_rtc_program, 6)
ACCORD_RTC_TWINS(DestroyProgram, DestroyProgram, destroy_rtc_program, 1)
ACCORD_RTC_TWINS(AddNameExpression, AddNameExpression, add_name, 2)
ACCORD_RTC_TWINS(CompileProgram, CompileProgram, compile_rtc_program, 3)
ACCORD_RTC_TWINS(GetLoweredName, GetLoweredName, get_lowered_name, 3)
ACCORD_RTC_TWINS(GetProgramLogSize, GetProgramLogSize, get_text_size<&RtcProgram::log>, 2)
ACCORD_RTC_TWINS(GetProgramLog, GetProgramLog, get_text<&RtcProgram::log>, 2)
ACCORD_RTC_TWINS(GetPTXSize, GetCodeSize, get_text_size<&RtcProgram::code>, 2)
ACCORD_RTC_TWINS(GetPTX, GetCode, get_text<&RtcProgram::code>, 2)
ACCORD_RTC_TWINS(GetCUBINSize, GetBitcodeSize, get_text_size<&RtcProgram::code>, 2)
ACCORD_RTC_TWINS(GetCUBIN, GetBitcode, get_text<&RtcProgram::code>, 2)
#undef ACCORD_RTC_TWINS

}  // namespace accord::mock::cuda

ACCORD_PUBLIC const char* nvrtcGetErrorString(nvrtcResult code) {
  return accord::mock::cuda::rtc_error_name(code, "NVRTC_");
}
ACCORD_PUBLIC const char* hiprtcGetErrorString(int code) {
  return accord::mock::cuda::rtc_error_name(code, "HIPRTC_");
}
