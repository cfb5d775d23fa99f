/* Preloaded, it makes the installed driver pass for another, and prints the calls that depend on a driver's
 * habits. DISGUISE_SUFFIX, DISGUISE_NAME and DISGUISE_EXTENSIONS replace those answers of the driver's. */
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(function) (__extension__(__typeof__(function)*) dlsym(RTLD_NEXT, #function))

static cl_int answer(const char* text, size_t size, void* value, size_t* size_out) {
  if (size_out != NULL) *size_out = strlen(text) + 1;
  if (value != NULL) snprintf(value, size, "%s", text);
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t size, void* value,
                         size_t* size_out) {
  const char* text = what == CL_PLATFORM_ICD_SUFFIX_KHR ? getenv("DISGUISE_SUFFIX") : NULL;
  return text != NULL ? answer(text, size, value, size_out)
                      : NEXT(clGetPlatformInfo)(platform, what, size, value, size_out);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void* value, size_t* size_out) {
  const char* text = what == CL_DEVICE_NAME         ? getenv("DISGUISE_NAME")
                     : what == CL_DEVICE_EXTENSIONS ? getenv("DISGUISE_EXTENSIONS")
                                                    : NULL;
  return text != NULL ? answer(text, size, value, size_out)
                      : NEXT(clGetDeviceInfo)(device, what, size, value, size_out);
}

static cl_command_queue create_with_priority(cl_context context, cl_device_id device,
                                             const cl_queue_properties_khr* properties, cl_int* code) {
  const cl_queue_properties_khr hint =
      properties[0] == CL_QUEUE_PRIORITY_KHR && properties[2] == 0 ? properties[1] : 0;
  fprintf(stderr, "<%s>",
          hint == CL_QUEUE_PRIORITY_HIGH_KHR  ? "high"
          : hint == CL_QUEUE_PRIORITY_MED_KHR ? "medium"
          : hint == CL_QUEUE_PRIORITY_LOW_KHR ? "low"
                                              : "bad");
  return clCreateCommandQueue(context, device, 0, code);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  if (strcmp(name, "clCreateCommandQueueWithPropertiesKHR") == 0)
    return __extension__(void*) create_with_priority;
  return NEXT(clGetExtensionFunctionAddressForPlatform)(platform, name);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* code) {
  if ((flags & CL_MEM_FORCE_HOST_MEMORY_INTEL) != 0) fputs("<forced to the host>", stderr);
  return NEXT(clCreateBuffer)(context, flags & ~(cl_mem_flags)CL_MEM_FORCE_HOST_MEMORY_INTEL, size, host,
                              code);
}

cl_int clFlush(cl_command_queue queue) {
  fputs("<flush>", stderr);
  return NEXT(clFlush)(queue);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* waits,
                                   cl_event* event) {
  fputs("<marker>", stderr);
  return NEXT(clEnqueueMarkerWithWaitList)(queue, count, waits, event);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint buffer_count, const cl_mem* buffers,
                                  cl_mem_migration_flags flags, cl_uint count, const cl_event* waits,
                                  cl_event* event) {
  fputs("<migration>", stderr);
  return NEXT(clEnqueueMigrateMemObjects)(queue, buffer_count, buffers, flags, count, waits, event);
}
