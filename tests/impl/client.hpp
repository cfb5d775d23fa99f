// Runs the C client, or another program, with settings of its own.
#pragma once

#include "helpers.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::test {

using Environment = decltype(support::Invocation::environment);

inline support::Outcome run_with(std::vector<std::string> words, Environment environment = {}) {
  return support::run(
      {.words = std::move(words), .environment = std::move(environment), .timeout_seconds = 300});
}

/// The output of the client, which checks its own product.
inline std::string multiply_with(Environment environment, const char* mode = "wait") {
  environment.emplace("ACCORD_VERBOSE", "1");
  const support::Outcome outcome = run_with({CLIENT, mode}, std::move(environment));
  EXPECT_TRUE(outcome.succeeded()) << outcome.cause() << "\n" << outcome.output;
  return outcome.output;
}

}  // namespace accord::test
