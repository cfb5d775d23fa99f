// A device pointer as kernels take it: a buffer and an offset, so that interior pointers need no sub-buffer.
#pragma once

#include "runtime/state.hpp"

namespace accord::impl {

struct Argument {
  std::shared_ptr<Storage> storage;
  cl_mem buffer;
  cl_ulong origin;  ///< In units of the kernel's pointer type.
};

/// Throws unless the pointer is aligned to unit and has size bytes behind it on the stream's device.
inline Argument argument(const Stream& stream, const void* pointer, size_t size, size_t unit,
                         const char* role) {
  Location location = library().memory().locate(stream, pointer, size, role);
  if (location.offset % unit != 0) {
    throw Error(CL_INVALID_VALUE, text("the ", role, " ", pointer, " is not aligned to ", unit, " bytes"));
  }
  cl_mem buffer = location.buffer();
  return {std::move(location.storage), buffer, location.offset / unit};
}

inline void require_not_negative(long long value, const char* name) {
  if (value < 0) throw Error(CL_INVALID_VALUE, text(name, " is ", value, ", but must not be negative"));
}

}  // namespace accord::impl
