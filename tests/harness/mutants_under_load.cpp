// Runs each mutant of a check that judges order 30 times, and fails if one run passes. The runs outnumber the
// cores, so they are each other's load. Arguments, if any, name the mutants.
//
// A run is a single worker, on the interface and the scenario that caught the mutant in a first whole run.
// The scenario then starts with no calibration, which is when a miss is likeliest.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <regex>
#include <thread>

#include "harness/ordering.hpp"
#include "harness/registry.hpp"
#include "runner/contract.hpp"
#include "support/files.hpp"

namespace accord::check {
namespace {

constexpr int kRuns = 30;
constexpr unsigned kRunsPerCore = 2;

struct Mutant {
  std::string name;
  const Check* check;
};

// Those of the mock are left out, since its schedule does not feel the load.
std::vector<Mutant> ordering_mutants(const std::vector<std::string>& chosen) {
  const std::regex claim(R"(Breaks ([A-Z0-9-]+)( by crashing in \w+)?\.)");
  std::vector<Mutant> mutants;
  for (const auto& file : std::filesystem::recursive_directory_iterator(MUTANT_FOLDER)) {
    const std::string name = file.path().stem();
    if (file.path().extension() != ".c") continue;
    if (!chosen.empty() && std::count(chosen.begin(), chosen.end(), name) == 0) continue;
    const std::string text = support::read_text_file(file.path(), kMiB);
    std::smatch found;
    if (!std::regex_search(text, found, claim)) continue;
    for (const Check& check : all_checks()) {
      if (check.requirement == found[1] && check.options.judges_order) mutants.push_back({name, &check});
    }
  }
  return mutants;
}

// Returns whether it was never passed.
bool try_often(const Mutant& mutant) {
  Job job;
  job.library = fmt::format("{}/libmutant_{}.so", BACKEND_FOLDER, mutant.name);
  job.check = mutant.check->name;
  job.timeout *= mutant.check->options.time_factor;
  JobResult first;
  for (const Interface interface : find_requirement(mutant.check->requirement).interfaces) {
    if (is_failure(first.verdict)) break;
    job.interface = interface;
    first = run_in_worker(job);
  }
  job.variant = first.facts[kFailedScenario];

  int caught = 0;
  int inconclusive = 0;
  double seconds = 0;
  while (is_failure(first.verdict) && caught + inconclusive < kRuns) {
    const JobResult result = run_in_worker(job);
    seconds += result.seconds;
    if (is_failure(result.verdict)) {
      ++caught;
    } else if (result.verdict == Verdict::inconclusive) {
      ++inconclusive;
    } else if (caught == 0 && !job.variant.empty()) {
      // The defect needs what earlier scenarios leave behind.
      job.variant.clear();
    } else {
      break;
    }
  }
  const bool never_passed = caught + inconclusive == kRuns;
  fmt::print("{} {}: caught {} times, inconclusive {} times, in {:.1f} s ({})\n",
             never_passed ? "ok    " : "MISSED", mutant.name, caught, inconclusive, seconds,
             job.variant.empty() ? "the whole check" : job.variant);
  std::fflush(stdout);
  return never_passed;
}

int try_all(const std::vector<std::string>& chosen) {
  const std::vector<Mutant> mutants = ordering_mutants(chosen);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> never_passed = 0;
  in_plain_threads(kRunsPerCore * std::max(std::thread::hardware_concurrency(), 1U), [&](int) {
    for (std::size_t i = next++; i < mutants.size(); i = next++)
      never_passed += try_often(mutants[i]) ? 1 : 0;
  });
  fmt::print("{} of {} mutants never passed\n", never_passed.load(), mutants.size());
  return !mutants.empty() && never_passed == mutants.size() ? 0 : 1;
}

}  // namespace
}  // namespace accord::check

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (words.size() == 2 && words[0] == accord::check::kWorkerFlag)
    return accord::check::worker_main(words[1]);
  return accord::check::try_all(words);
}
