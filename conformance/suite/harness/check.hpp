// What the body of a check uses to learn its job and to reach a verdict.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "harness/job.hpp"
#include "harness/registry.hpp"

namespace accord::check {

using ::testing::AllOf;
using ::testing::Eq;
using ::testing::Ge;
using ::testing::Gt;
using ::testing::IsNull;
using ::testing::Le;
using ::testing::Lt;
using ::testing::Ne;
using ::testing::NotNull;

const Job& job();

// Records a failure. The check goes on until it has three, which is enough to see a pattern.
void fail(const std::string& message);
// Adds a line to the report that does not change the verdict.
void note(const std::string& message);
// The check could not show that it would have failed. It goes on, and a failure outranks this.
void inconclusive(const std::string& message);
[[noreturn]] void not_applicable(const std::string& reason);
// The requirement applies, but this check cannot judge it here.
[[noreturn]] void blocked(const std::string& reason);

// The process has to end with this status once the check returns.
void judge_exit(int status);

// Why a value does not match, or nothing if it does.
template <class Value, class Matcher>
std::optional<std::string> mismatch(const Value& value, const Matcher& matcher) {
  ::testing::StringMatchResultListener listener;
  if (::testing::ExplainMatchResult(matcher, value, &listener)) return std::nullopt;
  if (!listener.str().empty()) return listener.str();
  return fmt::format("got {}, expected one that {}", ::testing::PrintToString(value),
                     ::testing::DescribeMatcher<const Value&>(matcher));
}

// Fails with "what: explanation" unless the value matches. Returns whether it did.
template <class Value, class Matcher>
bool expect(const std::string& what, const Value& value, const Matcher& matcher) {
  const std::optional<std::string> explanation = mismatch(value, matcher);
  if (explanation) fail(what + ": " + *explanation);
  return !explanation;
}

// Runs the job's check as a GoogleTest test that reports to the journal. Returns the status to exit with.
int run_check(const Job& job);

}  // namespace accord::check
