#include "runtime/svm.hpp"

// The headers leave these out for OpenCL 1.2. The loader has them whatever the driver's version.
extern "C" {
void* clSVMAlloc(cl_context context, cl_bitfield flags, size_t size, cl_uint alignment);
void clSVMFree(cl_context context, void* address);
}

namespace accord::impl {
namespace {

constexpr cl_device_info kSvmCapabilities = 0x1053;
constexpr cl_bitfield kCoarseGrain = 1;

}  // namespace

void FreeSvm::operator()(void* address) const { clSVMFree(context, address); }

SvmBlock allocate_svm(cl_context context, const DeviceInfo& info, size_t size) {
  const bool modern = !device_property<std::string>(info.device, CL_DEVICE_VERSION).starts_with("OpenCL 1.");
  if (!modern || (device_property<cl_bitfield>(info.device, kSvmCapabilities) & kCoarseGrain) == 0)
    throw Error(CL_INVALID_OPERATION,
                text("ACCORD_SVM is 1, but ", info.name, " has no shared virtual memory"));
  SvmBlock block(clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0), FreeSvm{context});
  if (!block) throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc failed");
  return block;
}

}  // namespace accord::impl
