// The table of accord/annotations.h, for OpenCL's handles.
#pragma once

#include <accord/annotations.h>

namespace accord::mock {

const accord_annotations* opencl_annotations();

}  // namespace accord::mock
