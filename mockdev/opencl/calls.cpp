#include "opencl/calls.hpp"

#include <algorithm>

namespace accord::mock {
namespace {

std::vector<ErrorCode> errors_in(std::uint32_t failures) {
  std::vector<ErrorCode> errors;
  std::ranges::copy_if(kOpenclErrors, std::back_inserter(errors),
                       [failures](const ErrorCode& error) { return (failures & may(error.code)) != 0; });
  return errors;
}

int usual_failure(const OpenclCall& call) {
  if (call.failures == kMemory) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return call.failures == kHostOnly ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES;
}

}  // namespace

CallTable opencl_call_table() {
  CallTable table{.calls = {}, .command_failures = errors_in(kMemory)};
  for (const OpenclCall& call : kOpenclCalls) {
    table.calls.push_back(
        {call.name, errors_in(call.failures), usual_failure(call), call.size_argument != kNoSize});
  }
  return table;
}

}  // namespace accord::mock
