#include "accord/testing/mock_backend.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "accord/testing/library.hpp"

namespace accord::testing {
namespace {

std::atomic<MockBackend*> current_backend = nullptr;

MockBackend& backend_for(const char* function) {
  if (MockBackend* backend = current_backend) return *backend;
  std::fprintf(stderr, "%s was called while no accord::testing::MockBackend exists\n", function);
  std::abort();
}

template <class Result, class... Parameters>
::testing::Action<Result(Parameters...)> forward_to(Result (*&function)(Parameters...),
                                                    const Library& library, const char* name) {
  function = reinterpret_cast<Result (*)(Parameters...)>(library.find(name));
  return [function, name](Parameters... arguments) {
    if (function != nullptr) return function(arguments...);
    ADD_FAILURE() << "the backend does not export " << name;
    return Result();
  };
}

}  // namespace

BackendMethods::BackendMethods() = default;

BackendMethods::~BackendMethods() = default;

MockBackend::MockBackend(NoBackend /*tag*/) {
  MockBackend* none = nullptr;
  if (!current_backend.compare_exchange_strong(none, this))
    throw std::logic_error("a MockBackend exists already");
}

MockBackend::MockBackend(const std::string& library) : MockBackend(NoBackend()) {
  const Library loaded(library);
#define ACCORD_DEFAULT(result, name, parameters, arguments) \
  ON_CALL(*this, name).WillByDefault(forward_to(real_.name, loaded, #name));
  ACCORD_ALL_FUNCTIONS(ACCORD_DEFAULT)
#undef ACCORD_DEFAULT
}

MockBackend::~MockBackend() { current_backend = nullptr; }

}  // namespace accord::testing

extern "C" {

#define ACCORD_ENTRY(result, name, parameters, arguments) \
  result name parameters { return accord::testing::backend_for(#name).name arguments; }
ACCORD_ALL_FUNCTIONS(ACCORD_ENTRY)
#undef ACCORD_ENTRY

// For backends that call DBCSR's timers. A program that has its own keeps them.
[[gnu::weak]] void c_dbcsr_timeset(const char** /*routineN*/, const int* /*routineN_len*/, int* handle) {
  *handle = -1;
}
[[gnu::weak]] void c_dbcsr_timestop(const int* /*handle*/) {}
}
