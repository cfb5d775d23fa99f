#include "cuda/libraries/host_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "cuda/runtime/entry.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {

void* function_in(HostLibrary& library, const char* name, int status) {
  if (library.handle == nullptr)
    library.handle =
        library.own_copy ? dlmopen(LM_ID_NEWLM, library.file, RTLD_NOW) : dlopen(library.file, RTLD_NOW);
  if (void* function = library.handle != nullptr ? dlsym(library.handle, name) : nullptr) return function;
  machine().journal.report(
      {.id = "KERNEL-NOT-RUN",
       .message = fmt::format("{} needs {} of the host's {}", current_call(), name, library.file),
       .cure = fmt::format("Install {}.", library.package)});
  throw LibraryRefusal{{status, "a library of the host is missing"}};
}

}  // namespace accord::mock::cuda
