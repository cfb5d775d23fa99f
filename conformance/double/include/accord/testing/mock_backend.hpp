// A GoogleMock double of a whole backend, for unit tests of code that calls one. Link accord::double in place
// of the backend.
#pragma once

#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <gmock/gmock.h>

#include <string>

#include "accord/testing/functions.h"

namespace accord::testing {

// One mock method for each C function, with the same name and parameters.
class BackendMethods {
 public:
  BackendMethods();
  virtual ~BackendMethods();

#define ACCORD_METHOD(result, name, parameters, arguments) MOCK_METHOD(result, name, parameters);
  ACCORD_ALL_FUNCTIONS(ACCORD_METHOD)
#undef ACCORD_METHOD
};

// The loaded backend's own functions. One that it does not export is null.
struct RealBackend {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name
#define ACCORD_POINTER(result, name, parameters, arguments) decltype(&::name) name = nullptr;
  ACCORD_ALL_FUNCTIONS(ACCORD_POINTER)
#undef ACCORD_POINTER
};

struct NoBackend {};

// While one exists, every call of a C function, from any thread, goes to it. Only one may exist at a time.
class MockBackend : public ::testing::NiceMock<BackendMethods> {
 public:
  // Calls go on to this shared library unless the test says otherwise. Throws LoadError.
  explicit MockBackend(const std::string& library);
#ifdef ACCORD_DOUBLE_REFERENCE
  // The same with the reference library.
  MockBackend() : MockBackend(ACCORD_DOUBLE_REFERENCE) {}
#endif
  // Calls do nothing and return 0 unless the test says otherwise.
  explicit MockBackend(NoBackend);
  ~MockBackend() override;

  // For an action that does something and then calls the backend after all.
  const RealBackend& real() const { return real_; }

 private:
  RealBackend real_;
};

}  // namespace accord::testing
