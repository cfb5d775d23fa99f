// Programs run in workers of their own, so that one that crashes or hangs can be shrunk like any other.
#include <chrono>
#include <sstream>

#include "checks/common.hpp"
#include "programs/program.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// A range of seeds, and which steps of each program to keep.
struct Batch {
  std::uint64_t first_seed = 0;
  int programs = 1;
  int repeats = 1;
  std::uint64_t kept = UINT64_MAX;

  std::vector<Step> steps(std::uint64_t seed, Interface interface) const {
    std::vector<Step> steps;
    int index = 0;
    for (const Step& step : draw_steps(seed, interface)) {
      if ((kept >> index++ & 1) != 0) steps.push_back(step);
    }
    return steps;
  }
};

JobResult run_batch(const Job& job, const Batch& batch, double timeout) {
  Job inner = job;
  inner.check = "RunPrograms";
  inner.variant = fmt::format("{} {} {} {}", batch.first_seed, batch.programs, batch.repeats, batch.kept);
  inner.timeout = timeout;
  return run_in_worker(inner);
}

// Drops ever smaller runs of steps for as long as the program still fails and time is left.
void shrink(const Job& job, Batch& batch, JobResult& failure) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(job.timeout);
  for (const int width : {32, 16, 8, 4, 2, 1, 1}) {
    for (int begin = 0; begin < 64 && std::chrono::steady_clock::now() < deadline; begin += width) {
      Batch smaller = batch;
      smaller.kept &= ~(((std::uint64_t{1} << width) - 1) << begin);
      if (smaller.steps(batch.first_seed, job.interface).size() ==
          batch.steps(batch.first_seed, job.interface).size())
        continue;
      JobResult result = run_batch(job, smaller, job.timeout / 8);
      if (result.verdict != failure.verdict) continue;
      batch = smaller;
      failure = std::move(result);
    }
  }
}

std::string write_reproducer(Backend& backend, const Batch& batch) {
  const Job& job = backend.job();
  const std::string path = fmt::format("{}/accord-reproducer-{}-{}.c", job.reproducer_folder,
                                       name_of(job.interface), batch.first_seed);
  const std::string program = as_c_program(lower(batch.steps(batch.first_seed, job.interface), job), job,
                                           backend.api().has_device_calls());
  try {
    support::write_file(path, program);
    return "a C program that repeats it is in " + path;
  } catch (const support::InputError& error) {
    add_note(program);
    return fmt::format("{}; the program is in the report's notes instead", error.what());
  }
}

void expect_programs_match(Backend& backend, int programs) {
  const Job& job = backend.job();
  JobResult result =
      run_batch(job, {job.seed * 1000, job.full ? 5 * programs : programs}, job.timeout * (job.full ? 6 : 1));
  if (result.verdict == Verdict::skip) blocked(result.messages.front());
  if (!is_failure(result.verdict)) return;
  if (!result.facts.contains("seed"))
    FAIL() << "before the first program: " + support::join(result.messages, "; ");

  Batch batch{std::stoull(result.facts.at("seed")), 1, 3};
  shrink(job, batch, result);
  fmt::print("{}", result.output);
  ADD_FAILURE() << fmt::format("program {}, shrunk to {} steps: {}", batch.first_seed,
                               batch.steps(batch.first_seed, job.interface).size(),
                               support::join(result.messages, "; "));
  ADD_FAILURE() << write_reproducer(backend, batch);
}

}  // namespace

using RandomPrograms = CheckTest;
CHECKS_OF(RandomPrograms);

TEST_P(RandomPrograms, RunPrograms) {
  COVERS("");
  if (job().interface != backend.interface()) backend.start_kernels();
  Batch batch;
  std::istringstream(job().variant) >> batch.first_seed >> batch.programs >> batch.repeats >> batch.kept;
  for (int program = 0; program < batch.programs; ++program) {
    const std::uint64_t seed = batch.first_seed + program;
    journal(Entry::fact, fmt::format("seed={}", seed));
    const std::vector<Step> calls = lower(batch.steps(seed, job().interface), job());
    for (int repeat = 0; repeat < batch.repeats; ++repeat) {
      if (const std::optional<std::string> difference = interpret(backend, calls)) FAIL() << *difference;
    }
  }
}

TEST_P(RandomPrograms, ProgramsMatchTheModel) {
  COVERS("RANDOM-PROGRAMS", .cold = true, .time_factor = 8);
  expect_programs_match(backend, 120);
}

// Fewer, since each kernel brings several uploads and waits.
TEST_P(RandomPrograms, ProgramsWithKernelsMatchTheModel) {
  COVERS("RANDOM-KERNEL-PROGRAMS", .cold = true, .time_factor = 8);
  expect_programs_match(backend, 24);
}

}  // namespace accord::check
