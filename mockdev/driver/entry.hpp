// Turns a plain function that throws into an entry of the dispatch table: one place takes the lock, counts
// the call, injects its faults and translates its errors.
#pragma once

#include <tuple>
#include <type_traits>

#include "driver/object.hpp"
#include "driver/runtime.hpp"

namespace accord::mock {

void begin_call(std::size_t call, std::uint64_t size);
// The code for the exception in flight.
cl_int refusal_code();

template <std::size_t Call, auto Function, class Result, class... Arguments>
Result CL_API_CALL entry(Arguments... arguments) {
  static_assert(Call < kCalls.size(), "add the function to kCalls");
  const Locked locked(kCalls[Call].name);
  // A function that returns a handle reports through its last argument, except clSVMAlloc.
  cl_int ignored = CL_SUCCESS;
  cl_int* status = &ignored;
  if constexpr (std::is_pointer_v<Result>) {
    auto last = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    if constexpr (std::is_same_v<decltype(last), cl_int*>) status = last != nullptr ? last : status;
  }
  *status = CL_SUCCESS;
  try {
    if constexpr (kCalls[Call].size_argument == kNoSize) {
      begin_call(Call, 0);
    } else {
      begin_call(Call, std::get<kCalls[Call].size_argument>(std::tuple(arguments...)));
    }
    if constexpr (std::is_pointer_v<Result>) {
      return Function(arguments...);
    } else {
      Function(arguments...);
    }
  } catch (...) {
    *status = refusal_code();
  }
  if constexpr (std::is_same_v<Result, cl_int>) {
    return *status;
  } else {
    return Result();
  }
}

template <std::size_t Call, auto Function, class Result, class... Arguments>
void bind_entry(Result(CL_API_CALL*& slot)(Arguments...)) {
  slot = &entry<Call, Function, Result, Arguments...>;
}

#define ACCORD_BIND(table, name, function) bind_entry<call_index(#name), function>((table).name)

void bind_platform_calls(cl_icd_dispatch& table);
void bind_device_calls(cl_icd_dispatch& table);
void bind_context_calls(cl_icd_dispatch& table);
void bind_queue_calls(cl_icd_dispatch& table);
void bind_event_calls(cl_icd_dispatch& table);
void bind_buffer_calls(cl_icd_dispatch& table);
void bind_transfer_calls(cl_icd_dispatch& table);
void bind_mapping_calls(cl_icd_dispatch& table);
void bind_svm_calls(cl_icd_dispatch& table);
void bind_program_calls(cl_icd_dispatch& table);
void bind_build_calls(cl_icd_dispatch& table);
void bind_kernel_calls(cl_icd_dispatch& table);
void bind_launch_calls(cl_icd_dispatch& table);
void bind_absent_calls(cl_icd_dispatch& table);

}  // namespace accord::mock
