// The one place where exceptions become what C callers get: a code, or an abort.
#pragma once

#include <cstdlib>
#include <utility>

// The library is built with hidden visibility, and these declarations are its whole surface.
#pragma GCC visibility push(default)
#include <accord/acc.h>
#include <accord/accord.h>
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <accord/offload.h>
#include <accord/opencl.h>
#pragma GCC visibility pop

namespace accord::impl {

struct StoredError {
  int code = 0;
  char message[1024] = "";  ///< No destructor, so it is still there for a caller's exit handlers.

  /// Returns the code that was stored.
  int clear() {
    message[0] = 0;
    return std::exchange(code, 0);
  }
};

/// The calling thread's.
StoredError& stored_error();

/// Stores and prints the exception being handled, and returns its negative code. ACC gives its callers no
/// way to read a reason, so stderr is the only place where they will see one.
int report_exception(const char* call) noexcept;

template <class Body>
int status_of(const char* call, const Body& body) noexcept {
  try {
    body();
    return 0;
  } catch (...) {
    return report_exception(call);
  }
}

template <class Body>
void or_abort(const char* call, const Body& body) noexcept {
  if (status_of(call, body) != 0) std::abort();
}

}  // namespace accord::impl
