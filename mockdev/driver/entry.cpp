#include "driver/entry.hpp"

#include <fmt/format.h>

#include "checkers/survey.hpp"

namespace accord::mock {

void begin_call(std::size_t call, std::uint64_t size) {
  Runtime& r = runtime();
  ++r.calls;
  ++r.ledger.calls[call];
  if (r.survey != nullptr) r.survey->called(call);
  r.simulator.spend(r.settings.timing.call);
  require(kCalls[call].version <= r.settings.device.version, CL_INVALID_OPERATION,
          "the function is newer than this profile's OpenCL");
  if (const FaultSpec* fault = r.faults.strike({FaultKind::call, call, size})) {
    throw Refusal{fault->code != 0 ? fault->code : usual_failure(kCalls[call]), "an injected fault"};
  }
}

cl_int refusal_code() {
  Refusal refusal{CL_OUT_OF_HOST_MEMORY, "the host is out of memory or threads"};
  try {
    throw;
  } catch (const Refusal& thrown) {
    refusal = thrown;
  } catch (const std::exception&) {
    // The standard library fails only for want of resources.
  }
  if (runtime().verbose) {
    fmt::print(stderr, "accord-mock: {} returns {}: {}\n", current_call(), refusal.code, refusal.reason);
  }
  return refusal.code;
}

const cl_icd_dispatch& dispatch_table() {
  static const cl_icd_dispatch table = [] {
    cl_icd_dispatch made{};
    for (const auto bind :
         {bind_platform_calls, bind_device_calls, bind_context_calls, bind_queue_calls, bind_event_calls,
          bind_buffer_calls, bind_transfer_calls, bind_mapping_calls, bind_svm_calls, bind_program_calls,
          bind_build_calls, bind_kernel_calls, bind_launch_calls, bind_absent_calls}) {
      bind(made);
    }
    return made;
  }();
  return table;
}

}  // namespace accord::mock
