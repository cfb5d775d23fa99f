#include "accord/testing/library.hpp"

#include <dlfcn.h>

namespace accord::testing {

// Binding everything now names a missing dependency here, instead of crashing the first call that needs it.
Library::Library(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw LoadError(std::string("cannot load the backend: ") + dlerror());
}

void* Library::find(const char* name) const { return dlsym(handle_, name); }

}  // namespace accord::testing
