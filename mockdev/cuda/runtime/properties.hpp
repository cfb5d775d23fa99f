// The profile's device as CUDA and HIP describe it.
#pragma once

#include <cuda_runtime.h>

namespace accord::mock::cuda {

// Of any device, for the API of this thread's call.
const cudaDeviceProp& device_properties();

}  // namespace accord::mock::cuda
