// LIBSMM's life cycle, types and right to decline.
#include <sys/mman.h>

#include "checks/common.hpp"
#include "kernels/stack.hpp"

namespace accord::check {
namespace {

constexpr std::array kDataTypes = {dbcsr_type_real_8, dbcsr_type_real_4, dbcsr_type_complex_4,
                                   dbcsr_type_complex_8};

// A backend may remember a decline by the shape alone.
constexpr const char* kAfterOtherStacks = "after the same shape in other types, and mixed";
std::vector<std::string> first_stacks(bool /*full*/) { return {"as the first stacks", kAfterOtherStacks}; }

// Without start_kernels().
bool multiply_once(Backend& backend, const Shape& shape) {
  const Stack stack(backend, WorkloadPlan{{shape}});
  const bool accepted = stack.launch(Stream(backend));
  stack.expect_result(accepted ? 1 : 0);
  return accepted;
}

void on_master(const std::function<void()>& call) {
  in_team([&](int thread) {
    if (thread == 0) call();
  });
}

}  // namespace

using Libsmm = CheckTest;
CHECKS_OF(Libsmm);

TEST_P(Libsmm, FlagIsOneOrZero) {
  COVERS("SMM-THREAD-SAFE-FLAG", .cold = true);
  const int flag = api().libsmm_acc_is_thread_safe();
  EXPECT_THAT(flag, AnyOf(0, 1)) << "libsmm_acc_is_thread_safe before init";
  backend.start();
  EXPECT_THAT(api().libsmm_acc_is_thread_safe(), Eq(flag)) << "libsmm_acc_is_thread_safe after init";
  const auto ask = [&](int) {
    EXPECT_THAT(api().libsmm_acc_is_thread_safe(), Eq(flag))
        << "libsmm_acc_is_thread_safe with other threads or teams";
  };
  in_team(ask), in_plain_threads(1, ask);
  for (const int threads : {1, 2, 300}) with_default_team_size(threads, [&] { ask(0); });
  if (flag == 0) add_note("it is 0, so this library suits only a DBCSR built without OpenMP");
}

TEST_P(Libsmm, AccInitIsEnough) {
  COVERS("SMM-INIT-OPTIONAL", .own_process = true, .time_factor = 3);
  if (multiply_once(backend, {23, 23, 23})) return;
  backend.start_kernels();
  if (!multiply_once(backend, {23, 23, 23})) not_applicable("23x23x23 is declined after libsmm_acc_init too");
  ADD_FAILURE() << "23x23x23 was declined until libsmm_acc_init was called";
}

TEST_P(Libsmm, DoubledInitIsHarmless) {
  COVERS("SMM-INIT-REPEATS", .cold = true, .time_factor = 3);
  for (int life = 0; life < 2; ++life) {
    backend.start();
    on_master([&] { api().libsmm_acc_init.must(); });
    multiply_once(backend, {5, 5, 5});
    multiply_once(backend, {81, 5, 7});
    on_master([&] { api().libsmm_acc_finalize.must(); });
    backend.stop();
  }
}

TEST_P(Libsmm, SomeDoublesAreAccepted) {
  COVERS("SMM-ACCEPTS-DOUBLE", .own_process = true, .variants = first_stacks, .time_factor = 3);
  backend.start_kernels();
  for (const Shape& shape : kCommonestShapes) {
    if (job().variant == kAfterOtherStacks) {
      for (const libsmm_acc_data_t type : std::span(kDataTypes).subspan(1))
        Stack(backend, WorkloadPlan{.shapes = {shape}, .entries = 3, .type = type}).launch(Stream(backend));
      Stack(backend, WorkloadPlan{{shape, {4, 4, 4}}, 3}).launch(Stream(backend));
    }
    const Stack stack(backend, WorkloadPlan{{shape}, 1000});
    if (stack.launch(Stream(backend))) return;
  }
  ADD_FAILURE() << "stacks of 5x5x5, 13x13x13, 23x23x23 and 32x32x32 were all declined";
}

TEST_P(Libsmm, EveryTypeIsRightOrDeclined) {
  COVERS("SMM-EVERY-TYPE", .time_factor = 6);
  KernelSweep sweep(backend);
  std::vector<std::vector<Shape>> stacks = {
      {{5, 13, 7}}, {{23, 23, 23}}, {{81, 5, 7}}, {{5, 7, 81}}, {{4, 4, 4}, {6, 9, 5}}};
  if (job().full) stacks.insert(stacks.end(), {{{1, 1, 1}}, {{32, 32, 32}}, {{80, 80, 80}}, {{5, 81, 7}}});
  for (const libsmm_acc_data_t type : kDataTypes) {
    for (const std::vector<Shape>& shapes : stacks) {
      sweep.multiply({.shapes = shapes, .entries = 30, .sorted = false, .type = type},
                     {.transpose_on_device = true});
    }
  }
  sweep.report_declined();
}

TEST_P(Libsmm, DecliningHasNoEffect) {
  COVERS("SMM-DECLINE-LEAVES-C", .time_factor = 6);
  KernelSweep sweep(backend);
  const WorkloadPlan ordinary{{{5, 5, 5}}};
  const bool ordinary_is_accepted = sweep.multiply(ordinary);
  bool any_declined = !ordinary_is_accepted;
  for (const WorkloadPlan& plan : unusual_plans()) {
    if (sweep.multiply(plan)) continue;
    any_declined = true;
    // A backend may give up after a run of them.
    const Stack declined(backend, plan);
    const Stream stream(backend);
    const Stopwatch stopwatch;
    for (int count = 0; count < past(1024) && stopwatch.seconds() < 0.5 && !declined.launch(stream);) ++count;
    stream.sync();
    if (ordinary_is_accepted && !sweep.multiply(ordinary)) {
      ADD_FAILURE() << "5x5x5 was accepted at first, and declined after " << plan.text() << " had been";
    }
  }
  sweep.report_declined();
  if (!any_declined) not_applicable("the backend declined none of the unusual stacks that were tried");
}

TEST_P(Libsmm, DecliningIsNoError) {
  COVERS("SMM-DECLINE-STORES-NO-ERROR", .time_factor = 6);
  KernelSweep sweep(backend);
  api().offloadGetLastError();
  bool any_declined = false;
  for (const WorkloadPlan& plan : unusual_plans()) {
    if (sweep.multiply(plan)) continue;
    any_declined = true;
    EXPECT_THAT(api().offloadGetLastError(), Eq(0)) << "offloadGetLastError after declining " << plan.text();
  }
  sweep.report_declined();
  if (!any_declined) not_applicable("the backend declined none of the unusual stacks that were tried");
}

TEST_P(Libsmm, HostStackMayBeShort) {
  COVERS("SMM-SHORT-HOST-STACK", .time_factor = 3);
  KernelSweep sweep(backend);
  // The three-int entries end where an unreadable page begins.
  auto* pages =
      static_cast<Byte*>(mmap(nullptr, 2 * kMiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pages == MAP_FAILED) blocked("the host has no room for 2 MiB");
  mprotect(pages + kMiB, kMiB, PROT_NONE);
  for (const WorkloadPlan& plan : {WorkloadPlan{{{23, 23, 23}}, 1},
                                   {{{23, 23, 23}}, 3},
                                   {{{23, 23, 23}}, 300},
                                   {{{4, 4, 4}}, job().on_mock ? 300 : kLongestStack},
                                   {{{80, 80, 80}}, 2}}) {
    Stack stack(backend, plan);
    const Bytes& entries = stack.entries.contents();
    stack.host_argument = std::copy_backward(entries.begin(), entries.end(), pages + kMiB);
    sweep.multiply(stack);
  }
  sweep.finish();
}

}  // namespace accord::check
