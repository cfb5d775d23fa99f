#pragma once

#include <accord/assembly.h>

#include <stdexcept>
#include <string>

namespace accord::assembly {

struct Error : std::runtime_error {
  explicit Error(const std::string& message, cl_int status = CL_INVALID_VALUE)
      : std::runtime_error(message), code(status) {}
  cl_int code;
};

inline void append(std::string& to, const std::string& part) { to += part; }
inline void append(std::string& to, long long part) { to += std::to_string(part); }

template <class... Parts>
std::string text(const Parts&... parts) {
  std::string result;
  (append(result, parts), ...);
  return result;
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(text(name, " is NULL"));
  return *pointer;
}

/// Throws unless an OpenCL call succeeded.
void check(cl_int code, const char* action);

}  // namespace accord::assembly
