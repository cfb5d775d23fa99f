// The host's BLAS and FFTW. They are loaded when first needed, so that no other user of the mock needs them.
#pragma once

namespace accord::mock::cuda {

struct HostLibrary {
  const char* file;
  const char* package;
  // With a copy of its own, the mock shares no state with a program that uses the library too.
  bool own_copy;
  void* handle = nullptr;
};

// If it is missing, reports what to install and throws `status`.
void* function_in(HostLibrary& library, const char* name, int status);

}  // namespace accord::mock::cuda
