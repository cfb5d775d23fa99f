// The exception that carries an OpenCL code.
#pragma once

#include <CL/cl.h>

#include <stdexcept>
#include <string>

#include "common/text.hpp"

namespace accord::impl {

/// A failure with the negative OpenCL code that describes it best.
class Error : public std::runtime_error {
 public:
  Error(cl_int code, const std::string& message) : std::runtime_error(message), code_(code) {}
  explicit Error(const std::string& message) : Error(CL_INVALID_VALUE, message) {}
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

inline const char* error_name(cl_int code) {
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

[[noreturn]] inline void throw_driver_error(cl_int code, const char* action) {
  // DBCSR takes some positive results for success, so a driver's positive code must not get through.
  throw Error(code < 0 ? code : CL_OUT_OF_RESOURCES,
              text(action, " failed with ", error_name(code), " (", code, ")"));
}

inline void check(cl_int code, const char* action) {
  if (code != CL_SUCCESS) throw_driver_error(code, action);
}

/// The target of an output argument.
template <class T>
T& output(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(CL_INVALID_VALUE, text("the argument ", name, " is NULL"));
  return *pointer;
}

}  // namespace accord::impl
