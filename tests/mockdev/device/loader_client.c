/* Stands for an ICD loader that asks about the platform through the dispatch table, as Khronos's does. It
 * runs with a fault armed for the first clGetPlatformInfo, which must strike the program's call and not the
 * loader's. */
#include <CL/cl_icd.h>
#include <accord/mock.h>
#include <dlfcn.h>
#include <stdio.h>

static const cl_icd_dispatch* table;
static cl_platform_id platform;

__attribute__((noinline)) static int discover(const char* driver) {
  void* (*lookup)(const char*);
  clIcdGetPlatformIDsKHR_fn list;
  char text[200];
  cl_uint devices = 0;
  *(void**)&lookup = dlsym(dlopen(driver, RTLD_NOW), "clGetExtensionFunctionAddress");
  *(void**)&list = lookup("clIcdGetPlatformIDsKHR");
  if (list(1, &platform, NULL) != CL_SUCCESS) return 0;
  table = *(const cl_icd_dispatch**)platform;
  return table->clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof text, text, NULL) ==
             CL_SUCCESS &&
         table->clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, sizeof text, text, NULL) == CL_SUCCESS &&
         table->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &devices) == CL_SUCCESS;
}

int main(int argc, char** argv) {
  accord_mock_entry control;
  size_t size = 0;
  if (argc != 2 || !discover(argv[1])) return puts("a call of the loader's failed");
  *(void**)&control = table->clGetExtensionFunctionAddress(ACCORD_MOCK_ENTRY);
  if (control()->calls(NULL) != 0 || control()->now_ns() != 0) return puts("the loader's calls were counted");
  if (table->clGetPlatformInfo(platform, CL_PLATFORM_NAME, 0, NULL, &size) == CL_SUCCESS)
    return puts("the fault spared the program's call");
  return 0;
}
