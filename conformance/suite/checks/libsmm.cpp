// LIBSMM's life cycle, types and right to decline.
#include <sys/mman.h>

#include "checks/common.hpp"
#include "kernels/stack.hpp"

namespace accord::check {
namespace {

constexpr std::array kDataTypes = {dbcsr_type_real_8, dbcsr_type_real_4, dbcsr_type_complex_4,
                                   dbcsr_type_complex_8};

// Without start_kernels().
bool multiply_once(const Shape& shape) {
  const Stack stack{Workload({{shape}})};
  const bool accepted = stack.launch(Stream());
  stack.expect_result(accepted ? 1 : 0);
  return accepted;
}

void on_master(const std::function<void()>& call) {
  in_team([&](int thread) {
    if (thread == 0) call();
  });
}

}  // namespace

CHECK(FlagIsOneOrZero, "SMM-THREAD-SAFE-FLAG", .cold = true) {
  const int flag = api().libsmm_acc_is_thread_safe();
  expect("libsmm_acc_is_thread_safe before init", flag, ::testing::AnyOf(0, 1));
  runtime().start();
  expect("libsmm_acc_is_thread_safe after init", api().libsmm_acc_is_thread_safe(), Eq(flag));
  if (flag == 0) note("it is 0, so this library suits only a DBCSR built without OpenMP");
}

CHECK(AccInitIsEnough, "SMM-INIT-OPTIONAL", .own_process = true, .time_factor = 3) {
  if (multiply_once({23, 23, 23})) return;
  start_kernels();
  if (!multiply_once({23, 23, 23})) not_applicable("23x23x23 is declined in any case");
  fail("23x23x23 was declined until libsmm_acc_init was called");
}

CHECK(DoubledInitIsHarmless, "SMM-INIT-REPEATS", .cold = true, .time_factor = 3) {
  for (int life = 0; life < 2; ++life) {
    runtime().start();
    on_master([] { api().libsmm_acc_init.must(); });
    multiply_once({5, 5, 5});
    multiply_once({81, 5, 7});
    on_master([] { api().libsmm_acc_finalize.must(); });
    runtime().stop();
  }
}

CHECK(SomeDoublesAreAccepted, "SMM-ACCEPTS-DOUBLE", .time_factor = 3) {
  start_kernels();
  for (const Shape& shape : {Shape{23, 23, 23}, {5, 5, 5}, {13, 13, 13}, {32, 32, 32}}) {
    const Stack stack{Workload({{shape}, 1000})};
    if (stack.launch(Stream())) return;
  }
  fail("stacks of 23x23x23, 5x5x5, 13x13x13 and 32x32x32 were all declined");
}

CHECK(EveryTypeIsRightOrDeclined, "SMM-EVERY-TYPE", .time_factor = 6) {
  KernelSweep sweep;
  std::vector<std::vector<Shape>> stacks = {
      {{5, 13, 7}}, {{23, 23, 23}}, {{81, 5, 7}}, {{5, 7, 81}}, {{4, 4, 4}, {6, 9, 5}}};
  if (job().full) stacks.insert(stacks.end(), {{{1, 1, 1}}, {{32, 32, 32}}, {{80, 80, 80}}, {{5, 81, 7}}});
  for (const libsmm_acc_data_t type : kDataTypes) {
    for (const std::vector<Shape>& shapes : stacks) {
      sweep.multiply({.shapes = shapes, .entries = 30, .sorted = false, .type = type},
                     {.transpose_on_device = true});
    }
  }
  sweep.note_declined();
}

CHECK(DecliningHasNoEffect, "SMM-DECLINE-LEAVES-C", .time_factor = 6) {
  KernelSweep sweep;
  const WorkloadPlan ordinary{{{5, 5, 5}}};
  const bool ordinary_is_accepted = sweep.multiply(ordinary);
  bool any_declined = !ordinary_is_accepted;
  for (const WorkloadPlan& plan : unusual_plans()) {
    if (sweep.multiply(plan)) continue;
    any_declined = true;
    if (ordinary_is_accepted && !sweep.multiply(ordinary)) {
      fail("5x5x5 was accepted at first, and declined after " + plan.text() + " had been");
    }
  }
  sweep.note_declined();
  if (!any_declined) not_applicable("the backend declined nothing");
}

CHECK(DecliningIsNoError, "SMM-DECLINE-STORES-NO-ERROR", .time_factor = 6) {
  KernelSweep sweep;
  api().offloadGetLastError();
  bool any_declined = false;
  for (const WorkloadPlan& plan : unusual_plans()) {
    if (sweep.multiply(plan)) continue;
    any_declined = true;
    expect("offloadGetLastError after declining " + plan.text(), api().offloadGetLastError(), Eq(0));
  }
  if (!any_declined) not_applicable("the backend declined nothing");
}

CHECK(HostStackMayBeShort, "SMM-SHORT-HOST-STACK", .time_factor = 3) {
  KernelSweep sweep;
  // The three-int entries end where an unreadable page begins.
  auto* pages =
      static_cast<Byte*>(mmap(nullptr, 2 * MiB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pages == MAP_FAILED) blocked("the host has no room for 2 MiB");
  mprotect(pages + MiB, MiB, PROT_NONE);
  for (const int size : {1, 3, 300}) {
    Stack stack{Workload({{{23, 23, 23}}, size})};
    const Bytes& entries = stack.entries.contents();
    stack.host_argument = std::copy_backward(entries.begin(), entries.end(), pages + MiB);
    sweep.multiply(stack);
  }
  sweep.finish();
}

}  // namespace accord::check
