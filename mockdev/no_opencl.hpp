// Compiled ahead of every file that must serve any API. OpenCL's headers lie on the compiler's default path,
// so a short include path would not keep them out; but each of them uses one of these names.
#pragma once

#pragma GCC poison cl_int CL_TARGET_OPENCL_VERSION
