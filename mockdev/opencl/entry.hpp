// Turns a plain function that throws into an entry of the dispatch table: one place takes the lock, counts
// the call, injects its faults and translates its errors.
#pragma once

#include <tuple>
#include <type_traits>

#include "host/fault_points.hpp"
#include "host/machine.hpp"
#include "opencl/calls.hpp"
#include "opencl/object.hpp"

namespace accord::mock {

void begin_call(std::size_t call, int version, std::uint64_t size);
// The code for the exception in flight.
cl_int refusal_code();

template <std::size_t Position, auto Function, class Result, class... Arguments>
Result CL_API_CALL entry(Arguments... arguments) {
  static_assert(Position < kOpenclCalls.size(), "add the function to kOpenclCalls");
  constexpr OpenclCall kCall = kOpenclCalls[Position];
  const EntryLock lock(kCall.name);
  static const std::size_t call = call_index(kCall.name);
  // A function that returns a handle reports through its last argument, except clSVMAlloc.
  cl_int ignored = CL_SUCCESS;
  cl_int* status = &ignored;
  if constexpr (std::is_pointer_v<Result>) {
    auto last = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    if constexpr (std::is_same_v<decltype(last), cl_int*>) status = last != nullptr ? last : status;
  }
  *status = CL_SUCCESS;
  try {
    if constexpr (kCall.size_argument == kNoSize) {
      begin_call(call, kCall.version, 0);
    } else {
      begin_call(call, kCall.version, std::get<kCall.size_argument>(std::tuple(arguments...)));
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

template <std::size_t Position, auto Function, class Result, class... Arguments>
void bind_entry(Result(CL_API_CALL*& slot)(Arguments...)) {
  slot = &entry<Position, Function, Result, Arguments...>;
}

#define ACCORD_BIND(table, name, function) bind_entry<opencl_call_position(#name), function>((table).name)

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
