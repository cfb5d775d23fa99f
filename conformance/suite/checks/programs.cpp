// Generated programs and recordings of real ones, against a model on the host.
#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "programs/batch.hpp"
#include "programs/generator.hpp"

namespace accord::check {
namespace {

// A worker's whole history may be part of a failure, and has to be short enough to repeat.
constexpr int kMostProgramsInWorker = 1000;

bool has_kernels(const Job& job) { return job.interface != runtime_of(job.interface); }

// The count makes runs repeat. The time only cuts them short on a slow device.
void expect_generated_programs_match(Backend& backend, Origin origin, int programs) {
  const Job& job = backend.job();
  if (has_kernels(job) && job.on_mock && !mock_has_fp64(job))
    not_applicable("needs a device with double precision");
  const int wanted = job.soak_seconds > 0 ? INT32_MAX
                                          : programs * (job.full ? 5 : 1) /
                                                (job.on_mock ? 12
                                                 : job.quick ? 15
                                                             : 1);
  const double budget = job.soak_seconds > 0 ? job.soak_seconds : 2 * job.budget();
  const Stopwatch stopwatch;
  BatchOutcome all;
  do {
    const std::optional<BatchOutcome> batch = expect_batch_matches(
        backend, {origin, all.programs, std::min(wanted - all.programs, kMostProgramsInWorker),
                  budget - stopwatch.seconds()});
    if (!batch) return;
    all.programs += batch->programs, all.calls += batch->calls;
  } while (all.programs < wanted && stopwatch.seconds() < budget);
  const bool cut_short = all.programs < wanted && job.soak_seconds == 0;
  add_note(fmt::format("{}: {} programs{}, with {} calls and {}", name_of(job.interface), all.programs,
                       cut_short ? fmt::format(" of {} fitted in {:.2g} s", wanted, budget) : "", all.calls,
                       Generator(job, origin == Origin::recommended).coverage(all.programs)));
}

}  // namespace

using Programs = CheckTest;
CHECKS_OF(Programs);

TEST_P(Programs, RunPrograms) {
  COVERS("", .judges_order = true);
  if (has_kernels(job())) backend.start_kernels();
  run_batch_of_job(backend);
}

TEST_P(Programs, ProgramsMatchTheModel) {
  COVERS("RANDOM-PROGRAMS", .cold = true, .time_factor = 8, .quick = true, .soaks = true);
  expect_generated_programs_match(backend, Origin::required, 200);
}

TEST_P(Programs, ProgramsWithKernelsMatchTheModel) {
  COVERS("RANDOM-KERNEL-PROGRAMS", .cold = true, .time_factor = 8, .quick = true, .soaks = true);
  expect_generated_programs_match(backend, Origin::required, 120);
}

TEST_P(Programs, BolderProgramsMatchTheModel) {
  COVERS("RANDOM-RECOMMENDED-PROGRAMS", .cold = true, .time_factor = 8, .soaks = true);
  expect_generated_programs_match(backend, Origin::recommended, has_kernels(job()) ? 30 : 60);
}

TEST_P(Programs, RecordingsMatchTheModel) {
  COVERS("RECORDED-RUNS", .cold = true, .time_factor = 8, .once_on_mock = true, .replays = true);
  const Interface kernels = backend.is_acc() ? Interface::libsmm : Interface::dbm;
  const bool multiplies = api().offers(kernels) && (!job().on_mock || mock_has_fp64(job()));
  if (has_kernels(job()) != multiplies)
    not_applicable(multiplies ? "they are replayed with their kernels"
                              : "needs a device with double precision");
  const auto count = static_cast<int>(recorded_programs(job()).size());
  if (count == 0) not_applicable("the recording has no calls on this interface");
  if (const auto batch = expect_batch_matches(backend, {Origin::recorded, 0, count, job().budget()}))
    add_note(fmt::format("{}: {} of {} recordings, with {} calls", name_of(job().interface), batch->programs,
                         count, batch->calls));
}

}  // namespace accord::check
