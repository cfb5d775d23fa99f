// Generated programs and recordings of real ones, against a model on the host.
#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "programs/batch.hpp"

namespace accord::check {
namespace {

bool has_kernels(const Job& job) { return job.interface != runtime_of(job.interface); }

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
  expect_family_matches(backend, Family::required);
}

TEST_P(Programs, ProgramsWithKernelsMatchTheModel) {
  COVERS("RANDOM-KERNEL-PROGRAMS", .cold = true, .time_factor = 8, .quick = true, .soaks = true);
  expect_family_matches(backend, Family::required);
}

TEST_P(Programs, BolderProgramsMatchTheModel) {
  COVERS("RANDOM-RECOMMENDED-PROGRAMS", .cold = true, .time_factor = 8, .soaks = true);
  expect_family_matches(backend, Family::recommended);
}

TEST_P(Programs, NeighboursStayApart) {
  COVERS("COMMANDS-STAY-SEPARATE", .cold = true, .time_factor = 8);
  expect_family_matches(backend, Family::rows);
}

TEST_P(Programs, RepeatsAreNotSkipped) {
  COVERS("REPEATED-COMMANDS-RUN", .cold = true, .time_factor = 8);
  expect_family_matches(backend, Family::repeats);
}

TEST_P(Programs, EachLaunchUsesItsOwnArguments) {
  COVERS("KERNEL-FOLLOWS-ARGUMENTS", .cold = true, .time_factor = 8);
  expect_family_matches(backend, Family::repeats);
}

TEST_P(Programs, OldShapesStillWork) {
  COVERS("KERNEL-MANY-SHAPES", .cold = true, .time_factor = 8);
  expect_family_matches(backend, Family::shapes);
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
  if (const auto batch = expect_batch_matches(backend, {Family::recorded, 0, count, job().budget()}))
    add_note(fmt::format("{}: {} of {} recordings, with {} calls", name_of(job().interface), batch->programs,
                         count, batch->calls));
}

}  // namespace accord::check
