#include "opencl/entry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "opencl/loader.hpp"
#include "support/console.hpp"

namespace accord::mock {

void begin_call(std::size_t call, int version, std::uint64_t size) {
  // Loaders ask about a platform, and may count its devices to sort it.
  static const std::array kAskedByLoaders = {call_index("clGetPlatformInfo"), call_index("clGetDeviceIDs")};
  if (std::ranges::count(kAskedByLoaders, call) > 0 && called_by_loader()) return;
  count_call(call);
  require(version <= machine().settings.device.version, CL_INVALID_OPERATION,
          "the function is newer than this profile's OpenCL");
  inject_call_fault(call, size);
}

cl_int refusal_code() {
  Refusal refusal{CL_OUT_OF_HOST_MEMORY, "the host is out of memory or threads"};
  try {
    throw;
  } catch (const Refusal& thrown) {
    refusal = thrown;
  } catch (const OutOfMemory& thrown) {
    refusal = {CL_MEM_OBJECT_ALLOCATION_FAILURE, thrown.reason};
  } catch (const std::exception&) {
    // The standard library fails only for want of resources.
  }
  if (machine().verbose) {
    support::print_error(
        fmt::format("accord-mock: {} returns {}: {}\n", current_call(), refusal.code, refusal.reason));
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
