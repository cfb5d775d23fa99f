// Programs run in workers of their own, so that one that crashes or hangs can be shrunk like any other.
#pragma once

#include "programs/generator.hpp"
#include "programs/shrink.hpp"

namespace accord::check {

// The recordings that have calls for the job's interface: the one of --replay, or those that are built in.
std::vector<Program> recorded_programs(const Job& job);

struct Batch {
  Family family = Family::required;
  int first = 0;
  int count = 0;
  // No program or launch starts after this time. It counts from the end of the first, which may have had to
  // compile.
  double seconds = 0;
  // If not empty, it runs a few times in place of those programs.
  std::string excerpt = {};
};

struct BatchOutcome {
  int programs = 0;
  std::size_t calls = 0;
};

// Fails with a shrunk program, which it also writes as C. Otherwise it returns what ran.
std::optional<BatchOutcome> expect_batch_matches(Backend& backend, const Batch& batch);

// Runs a default run's programs of the family, or as many as the job's mode and time allow, and notes what
// ran.
void expect_family_matches(Backend& backend, Family family);

// The worker's side. The batch is the job's variant.
void run_batch_of_job(Backend& backend);
inline constexpr const char* kBatchCheck = "RunPrograms";

}  // namespace accord::check
