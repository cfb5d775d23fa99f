// The APIs that the mock speaks. accord-mock and the driver both link this list, and so number calls alike.
#include "config/calls.hpp"
#include "cuda/calls.hpp"
#include "opencl/calls.hpp"

namespace accord::mock {

std::vector<CallTable> front_end_tables() { return {opencl_call_table(), cuda::call_table()}; }

}  // namespace accord::mock
