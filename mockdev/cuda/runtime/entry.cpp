#include "cuda/runtime/entry.hpp"

#include <cublas_v2.h>
#include <cufft.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <utility>

#include "cuda/runtime/device.hpp"
#include "host/fault_points.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

thread_local Spelling this_spelling;
thread_local int last_error = cudaSuccess;

int in_family(int code, Family family) {
  const bool memory = code == cudaErrorMemoryAllocation;
  if (family == Family::compiler) return memory ? NVRTC_ERROR_OUT_OF_MEMORY : NVRTC_ERROR_INVALID_INPUT;
  if (family == Family::fft) return memory ? CUFFT_ALLOC_FAILED : CUFFT_EXEC_FAILED;
  if (family == Family::blas) {
    if (code == cudaErrorNoDevice) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (code == cudaErrorInvalidValue) return CUBLAS_STATUS_INVALID_VALUE;
    return memory ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_EXECUTION_FAILED;
  }
  return family == Family::driver && names_of(code)->driver == nullptr ? cudaErrorInvalidValue : code;
}

const char* error_word(int code, const char* ErrorNames::*word) {
  const ErrorNames* names = names_of(code);
  return names != nullptr ? names->*word : "unrecognized error code";
}

int last_error_of_thread(bool clears) { return clears ? std::exchange(last_error, cudaSuccess) : last_error; }

template <const char* ErrorNames::*Word>
void describe_error(int code, const char** text) {
  const ErrorNames* names = names_of(code);
  result(text) = names != nullptr && names->driver != nullptr ? names->*Word : nullptr;
  require_value(*text != nullptr, "not an error code");
}

}  // namespace

const Spelling& spelling() { return this_spelling; }

Entry::Entry(const char* name, bool per_thread)
    : name_(name), traits_(traits_of(name)), call_(call_index(name)), per_thread_(per_thread) {}

void Entry::begin(std::uint64_t size) const {
  count_call(call_);
  require(!inside_callback(), cudaErrorNotPermitted, "a host function or callback may make no such call");
  try {
    inject_call_fault(call_, size);
  } catch (const Refusal& fault) {
    if (traits_.family > Family::driver) throw LibraryRefusal{fault};
    if (is_sticky(fault.code) && machine().settings.device.count > 0) current_device().fail(fault.code);
    throw;
  }
  if (traits_.standalone) return;
  if (traits_.family == Family::driver) require_context();
  Device& device = activate_device();
  if (!traits_.releases) device.require_sound();
}

int Entry::code_of_exception() const {
  Refusal refusal{in_family(cudaErrorMemoryAllocation, traits_.family),
                  "the host is out of memory or threads"};
  try {
    throw;
  } catch (const LibraryRefusal& thrown) {
    refusal = thrown;
  } catch (const Refusal& thrown) {
    refusal = {in_family(thrown.code, traits_.family), thrown.reason};
  } catch (const OutOfMemory& thrown) {
    refusal.reason = thrown.reason;
  } catch (const std::exception&) {
    // The standard library fails only for want of resources.
  }
  if (traits_.family <= Family::driver && refusal.code == cudaErrorNotReady) return refusal.code;
  if (traits_.family == Family::runtime) last_error = refusal.code;
  if (machine().verbose)
    fmt::print(stderr, "accord-mock: {} returns {}: {}\n", name_, refusal.code, refusal.reason);
  return refusal.code;
}

int Entry::run(std::uint64_t size, void* bound, void (*body)(void*)) const {
  const EntryLock lock(name_);
  // A callback that runs during a wait makes its calls on this thread.
  if (!inside_callback()) this_spelling = {traits_.hip, per_thread_};
  try {
    begin(size);
    body(bound);
    if (traits_.releases) current_device().require_sound();
    return 0;
  } catch (...) {
    return code_of_exception();
  }
}

ACCORD_EXPORT(cuGetErrorName, describe_error<&ErrorNames::driver>, 2)
ACCORD_EXPORT(cuGetErrorString, describe_error<&ErrorNames::text>, 2)

}  // namespace accord::mock::cuda

namespace front = accord::mock::cuda;

ACCORD_PUBLIC cudaError_t cudaGetLastError() {
  return static_cast<cudaError_t>(front::last_error_of_thread(true));
}
ACCORD_PUBLIC cudaError_t cudaPeekAtLastError() {
  return static_cast<cudaError_t>(front::last_error_of_thread(false));
}
ACCORD_PUBLIC int hipGetLastError() { return front::last_error_of_thread(true); }
ACCORD_PUBLIC int hipPeekAtLastError() { return front::last_error_of_thread(false); }
ACCORD_PUBLIC const char* cudaGetErrorName(cudaError_t code) {
  return front::error_word(code, &front::ErrorNames::runtime);
}
ACCORD_PUBLIC const char* cudaGetErrorString(cudaError_t code) {
  return front::error_word(code, &front::ErrorNames::text);
}
ACCORD_PUBLIC const char* hipGetErrorName(int code) {
  return front::error_word(code, &front::ErrorNames::hip);
}
ACCORD_PUBLIC const char* hipGetErrorString(int code) {
  return front::error_word(code, &front::ErrorNames::text);
}
