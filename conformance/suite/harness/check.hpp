// A check is a GoogleTest test whose parameter is its job: the backend, the interface and the settings.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <typeinfo>

#include "harness/backend.hpp"
#include "harness/mock.hpp"
#include "harness/operations.hpp"
#include "harness/registry.hpp"
#include "harness/verdict.hpp"

namespace accord::check {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Eq;
using ::testing::Ge;
using ::testing::Gt;
using ::testing::IsNull;
using ::testing::Le;
using ::testing::Lt;
using ::testing::Ne;
using ::testing::NotNull;

class CheckTest : public ::testing::TestWithParam<const Job*> {
  std::unique_ptr<Backend> owned_backend_ = Backend::of(*GetParam());

 protected:
  Backend& backend = *owned_backend_;

  void begin(const CheckOptions& options);

  const Job& job() const { return backend.job(); }
  const Api& api() const { return backend.api(); }
  const accord_mock_control& mock() const { return mock_control(job()); }
};

// GoogleTest makes each fixture from its parameter, and asks for the parameters once. This is where
// run_check hands it the job. A program that never calls run_check has none, and so has none of these tests.
std::vector<const Job*> jobs_to_check();

// Runs the job's check, which reports to the journal. Returns the status to exit with.
int run_check(const Job& job);

// The second name of the TEST_P that made this class.
std::string name_of_test(const std::type_info& test_class);

// Initialized before main, so that the runner can list the checks without running them.
template <class Declaration>
inline const Check kDeclared = register_check(Declaration::check());

}  // namespace accord::check

// Comes once before the checks of a fixture.
#define CHECKS_OF(Fixture)                                                      \
  INSTANTIATE_TEST_SUITE_P(Job, Fixture, ::testing::ValuesIn(jobs_to_check())); \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)

// The first statement of a check: its requirement, then any members of CheckOptions. The runner runs the
// check on each interface that the requirement names. Unless it is cold, this starts the backend.
#define COVERS(requirement, ...)                                                       \
  using ThisTest = std::remove_pointer_t<decltype(this)>;                              \
  struct Declaration {                                                                 \
    static Check check() {                                                             \
      return {name_of_test(typeid(ThisTest)), requirement, CheckOptions{__VA_ARGS__}}; \
    }                                                                                  \
  };                                                                                   \
  begin(kDeclared<Declaration>.options)
