// What the device lacks: images, samplers, pipes, sub-devices, sub-groups and graphics sharing. The loader
// calls through the table without looking, so each of these needs an entry that refuses.
#include "opencl/context.hpp"
#include "opencl/entry.hpp"

namespace accord::mock {
namespace {

template <cl_int Code, class Result, class... Arguments>
void refuse_one(Result(CL_API_CALL*& slot)(Arguments...)) {
  slot = []([[maybe_unused]] Arguments... arguments) -> Result {
    if constexpr (std::is_pointer_v<Result>) {
      cl_int* status = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
      if (status != nullptr) *status = Code;
      return nullptr;
    } else {
      return Code;
    }
  };
}

template <cl_int Code, class... Slots>
void refuse(Slots&... slots) {
  (refuse_one<Code>(slots), ...);
}

void image_formats(cl_context context, cl_mem_flags, cl_mem_object_type, cl_uint capacity,
                   cl_image_format* formats, cl_uint* count) {
  Context::from(context);
  require(formats == nullptr || capacity > 0, CL_INVALID_VALUE, "no space for an answer");
  if (count != nullptr) *count = 0;
}

}  // namespace

void bind_absent_calls(cl_icd_dispatch& table) {
  ACCORD_BIND(table, clGetSupportedImageFormats, image_formats);
  refuse<CL_INVALID_VALUE>(table.clCreateSubDevices, table.clCreateProgramWithBuiltInKernels);
  refuse<CL_INVALID_MEM_OBJECT>(table.clGetImageInfo);
  refuse<CL_INVALID_SAMPLER>(table.clRetainSampler, table.clReleaseSampler, table.clGetSamplerInfo);
  refuse<CL_INVALID_OPERATION>(
      table.clCreateImage, table.clCreateImage2D, table.clCreateImage3D, table.clEnqueueReadImage,
      table.clEnqueueWriteImage, table.clEnqueueCopyImage, table.clEnqueueFillImage,
      table.clEnqueueCopyImageToBuffer, table.clEnqueueCopyBufferToImage, table.clEnqueueMapImage,
      table.clCreateSampler, table.clEnqueueNativeKernel, table.clSetCommandQueueProperty,
      table.clCreateFromGLBuffer, table.clCreateFromGLTexture, table.clCreateFromGLTexture2D,
      table.clCreateFromGLTexture3D, table.clCreateFromGLRenderbuffer, table.clGetGLObjectInfo,
      table.clGetGLTextureInfo, table.clEnqueueAcquireGLObjects, table.clEnqueueReleaseGLObjects,
      table.clGetGLContextInfoKHR, table.clCreateSubDevicesEXT, table.clRetainDeviceEXT,
      table.clReleaseDeviceEXT, table.clCreateEventFromGLsyncKHR, table.clCreateFromEGLImageKHR,
      table.clEnqueueAcquireEGLObjectsKHR, table.clEnqueueReleaseEGLObjectsKHR,
      table.clCreateEventFromEGLSyncKHR, table.clCreatePipe, table.clGetPipeInfo,
      table.clCreateSamplerWithProperties, table.clGetKernelSubGroupInfoKHR, table.clCreateProgramWithIL,
      table.clGetDeviceAndHostTimer, table.clGetHostTimer, table.clGetKernelSubGroupInfo,
      table.clSetDefaultDeviceCommandQueue, table.clSetProgramReleaseCallback,
      table.clSetProgramSpecializationConstant, table.clCreateImageWithProperties);
}

}  // namespace accord::mock
