// The one exception type of the library, and the texts that go into it.
#pragma once

#include <CL/cl.h>

#include <sstream>
#include <stdexcept>
#include <string>

namespace accord::impl {

/// A failure with the negative OpenCL code that describes it best.
class Error : public std::runtime_error {
 public:
  Error(cl_int code, const std::string& message) : std::runtime_error(message), code_(code) {}
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());  // An application's digit grouping would corrupt build options.
  (out << ... << parts);
  return out.str();
}

const char* error_name(cl_int code);

/// Writes one line to stderr in one piece, so that threads and ranks do not interleave. Under a
/// launcher of MPI programs it names the rank.
void say(const char* line) noexcept;
inline void say(const std::string& line) { say(line.c_str()); }

[[noreturn]] void throw_driver_error(cl_int code, const char* action);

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
