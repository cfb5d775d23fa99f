#include "runtime/error.hpp"

#include <cstdio>
#include <cstdlib>

namespace accord::impl {

const char* error_name(cl_int code) {
#define ACCORD_NAME(name) \
  case name:              \
    return #name
  switch (code) {
    ACCORD_NAME(CL_SUCCESS);
    ACCORD_NAME(CL_DEVICE_NOT_FOUND);
    ACCORD_NAME(CL_DEVICE_NOT_AVAILABLE);
    ACCORD_NAME(CL_COMPILER_NOT_AVAILABLE);
    ACCORD_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    ACCORD_NAME(CL_OUT_OF_RESOURCES);
    ACCORD_NAME(CL_OUT_OF_HOST_MEMORY);
    ACCORD_NAME(CL_MEM_COPY_OVERLAP);
    ACCORD_NAME(CL_BUILD_PROGRAM_FAILURE);
    ACCORD_NAME(CL_MAP_FAILURE);
    ACCORD_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ACCORD_NAME(CL_INVALID_VALUE);
    ACCORD_NAME(CL_INVALID_PLATFORM);
    ACCORD_NAME(CL_INVALID_DEVICE);
    ACCORD_NAME(CL_INVALID_CONTEXT);
    ACCORD_NAME(CL_INVALID_COMMAND_QUEUE);
    ACCORD_NAME(CL_INVALID_HOST_PTR);
    ACCORD_NAME(CL_INVALID_MEM_OBJECT);
    ACCORD_NAME(CL_INVALID_BINARY);
    ACCORD_NAME(CL_INVALID_BUILD_OPTIONS);
    ACCORD_NAME(CL_INVALID_PROGRAM);
    ACCORD_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    ACCORD_NAME(CL_INVALID_KERNEL_NAME);
    ACCORD_NAME(CL_INVALID_KERNEL);
    ACCORD_NAME(CL_INVALID_ARG_INDEX);
    ACCORD_NAME(CL_INVALID_ARG_VALUE);
    ACCORD_NAME(CL_INVALID_ARG_SIZE);
    ACCORD_NAME(CL_INVALID_KERNEL_ARGS);
    ACCORD_NAME(CL_INVALID_WORK_GROUP_SIZE);
    ACCORD_NAME(CL_INVALID_WORK_ITEM_SIZE);
    ACCORD_NAME(CL_INVALID_EVENT_WAIT_LIST);
    ACCORD_NAME(CL_INVALID_EVENT);
    ACCORD_NAME(CL_INVALID_OPERATION);
    ACCORD_NAME(CL_INVALID_BUFFER_SIZE);
    ACCORD_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
      return "unknown error code";
  }
#undef ACCORD_NAME
}

void say(const char* line) noexcept {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable)) {
      std::fprintf(stderr, "accord: rank %.10s: %s\n", rank, line);
      return;
    }
  }
  std::fprintf(stderr, "accord: %s\n", line);
}

void throw_driver_error(cl_int code, const char* action) {
  // DBCSR takes some positive results for success, so a driver's positive code must not get through.
  throw Error(code < 0 ? code : CL_OUT_OF_RESOURCES,
              text(action, " failed with ", error_name(code), " (", code, ")"));
}

}  // namespace accord::impl
