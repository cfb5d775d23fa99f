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

#include "runtime/state.hpp"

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

/// For the calls that must not start the library.
template <class Body>
int translate_errors(const char* call, const Body& body) noexcept {
  try {
    body();
    return 0;
  } catch (...) {
    return report_exception(call);
  }
}

/// An entry point and its size argument, if it has one.
struct EntryPoint {
  EntryPoint(const char* function, size_t size = 0) : name(function), bytes(size) {}
  const char* name;
  size_t bytes;
};

/// Starts the library, and lets a checking driver name the call in its findings, or make it fail.
class CallScope {
 public:
  explicit CallScope(const EntryPoint& call) {
    library();
    if (const accord_annotations* table = driver_annotations.load(std::memory_order_relaxed))
      enter(*table, call);
  }
  CallScope(const CallScope&) = delete;
  ~CallScope() { annotate<&accord_annotations::leave_call>(); }

 private:
  static void enter(const accord_annotations& table, const EntryPoint& call);
};

template <class Body>
int status_of(const EntryPoint& call, const Body& body) noexcept {
  return translate_errors(call.name, [&] {
    const CallScope scope(call);
    body();
  });
}

template <class Body>
void or_abort(const EntryPoint& call, const Body& body) noexcept {
  if (status_of(call, body) != 0) std::abort();
}

}  // namespace accord::impl
