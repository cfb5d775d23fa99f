#include "checks/common.hpp"
#include "harness/timers.hpp"
#include "kernels/stack.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// A status that no backend would choose by itself.
constexpr int kOwnExitStatus = 42;

std::vector<const Symbol*> grid_calls() {
  return {&api().offloadMemcpyToSymbol, &api().offloadEnsureMallocHeapSize};
}

void expect_exported(const std::vector<const Symbol*>& functions) {
  std::vector<std::string> missing;
  for (const Symbol* function : functions) {
    if (!function->exported()) missing.emplace_back(function->name());
  }
  if (!missing.empty()) fail("not exported: " + support::join(missing, ", "));
}

void expect_team_works(const std::string& when, int size = kTeamSize) {
  const auto work = [&](int thread) {
    runtime().activate();
    const Stream stream;
    expect_round_trip(when, stream, thread);
    stream.record(Event());
  };
  in_team({work}, size);
}

// Every sequence of init and finalize up to three calls, and with --full of those and activation up to four.
std::vector<std::string> life_cycle_orders(bool full) {
  const std::vector<std::string> calls =
      support::split(full ? "init finalize activate" : "init finalize", ' ');
  std::vector<std::string> orders = calls;
  std::size_t begin = 0;
  for (int length = 2; length <= (full ? 4 : 3); ++length) {
    for (const std::size_t end = orders.size(); begin < end; ++begin) {
      for (const std::string& call : calls) orders.push_back(orders[begin] + " " + call);
    }
  }
  if (!full) orders.emplace_back("init activate finalize activate");
  return orders;
}

}  // namespace

CHECK(EveryFunctionIsExported, "EXPORTS-COMPLETE", .cold = true) {
  std::vector<const Symbol*> functions = api().functions_of(job().interface);
  for (const Symbol* judged_elsewhere : grid_calls()) std::erase(functions, judged_elsewhere);
  const std::vector<const Symbol*> device_calls = api().device_calls();
  if (job().interface == Interface::offload &&
      std::any_of(device_calls.begin(), device_calls.end(), [](const Symbol* f) { return f->exported(); })) {
    functions.insert(functions.end(), device_calls.begin(), device_calls.end());
  }
  expect_exported(functions);
  if (!api().offers(runtime_of(job().interface))) {
    fail(fmt::format("{} takes its streams from the {} interface, which is not offered",
                     name_of(job().interface), name_of(runtime_of(job().interface))));
  }
}

CHECK(GridCallsAreExported, "GRID-CALLS-EXPORTED", .cold = true) { expect_exported(grid_calls()); }

CHECK(CountComesFirst, "COUNT-BEFORE-INIT", .cold = true) {
  const int before = *runtime().device_count();
  expect("c_dbcsr_acc_get_ndevices before init", before, Gt(job().device));
  runtime().start();
  expect("c_dbcsr_acc_get_ndevices after init", *runtime().device_count(), Eq(before));
}

CHECK(TeamActivatesBeforeInit, "ACTIVATE-BEFORE-INIT", .cold = true) {
  runtime().start();
  expect_round_trip("after every thread activated before init", Stream());
}

CHECK(MasterInitsInsideTeam, "INIT-INSIDE-TEAM") {
  expect_team_works("between init and finalize");
  runtime().stop();
}

CHECK(SerialProgramInits, "INIT-OUTSIDE-TEAM", .cold = true) {
  runtime().device_count();
  runtime().activate();
  api().c_dbcsr_acc_init.must();
  runtime().activate();
  expect_round_trip("after a serial init", Stream());
  api().c_dbcsr_acc_finalize.must();
}

CHECK(SecondStartWorks, "INIT-AFTER-FINALIZE", .cold = true) {
  for (const int size : {2, kTeamSize, kTeamSize}) {
    runtime().start(size);
    expect_team_works(fmt::format("in a team of {}", size), size);
    runtime().stop(size);
    expect("c_dbcsr_acc_get_ndevices after finalize", *runtime().device_count(), Gt(job().device));
  }
}

CHECK(AnyOrderIsHarmless, "INIT-IN-ANY-ORDER", .cold = true, .own_process = true,
      .variants = life_cycle_orders) {
  for (const std::string& call : support::split(job().variant, ' ')) {
    if (call == "init") api().c_dbcsr_acc_init.must();
    if (call == "finalize") api().c_dbcsr_acc_finalize.must();
    if (call == "activate") runtime().activate();
  }
  runtime().start();
  expect_team_works("after a normal start");
  runtime().stop();
}

CHECK(SecondOffloadInitKeepsObjects, "OFFLOAD-INIT-REPEATS") {
  if (api().offers(Interface::acc)) acc_runtime().start();
  const DeviceMemory memory(pattern(1));
  const Stream stream;
  api().libxstream_init.must();
  expect("memory from before the second libxstream_init", read(memory), HasBytes(pattern(1)));
  expect_round_trip("on a stream from before the second libxstream_init", stream);
}

CHECK(OffloadStandsAlone, "OFFLOAD-WITHOUT-ACC") { expect_round_trip("with no ACC init", Stream()); }

CHECK(OffloadOutlivesAcc, "OFFLOAD-SURVIVES-FINALIZE") {
  acc_runtime().start();
  DeviceMemory memory(pattern(1));
  HostMemory pinned(pattern(2));
  const auto expect_kept = [&](const std::string& when) {
    runtime().activate();
    expect("device memory " + when, read(memory), HasBytes(pattern(1)));
    expect("pinned memory " + when, pinned.bytes(), HasBytes(pattern(2)));
  };
  acc_runtime().stop();
  expect_kept("after c_dbcsr_acc_finalize");
  acc_runtime().start();
  expect_kept("after the next c_dbcsr_acc_init");
  acc_runtime().stop();

  runtime().activate();
  memory.destroy();
  pinned.destroy();
  expect_round_trip("after c_dbcsr_acc_finalize", Stream());
}

CHECK(TidyProcessExits, "EXIT-CLEANLY", .own_process = true) {
  expect_team_works("before exit");
  runtime().stop();
  judge_exit(kOwnExitStatus);
}

CHECK(UntidyProcessExits, "EXIT-WITHOUT-CLEANUP", .own_process = true) {
  DeviceMemory memory(16 * MiB);
  HostMemory pinned(pattern(1, memory.size()));
  Stream stream;
  Event event;
  for (int round = 0; round < 4; ++round) {
    stream.upload(memory, pinned);
    stream.download(pinned, memory);
  }
  stream.record(event);
  for (Owned* object : std::initializer_list<Owned*>{&memory, &pinned, &stream, &event}) object->abandon();
  judge_exit(kOwnExitStatus);
}

CHECK(TimersNest, "TIMING-CALLBACKS-PAIRED", .time_factor = 3) {
  expect_team_works("under timers");
  if (job().interface == Interface::libsmm) {
    // Backends mostly time their compiles.
    start_kernels();
    std::array<std::optional<Stack>, kTeamSize> stacks;
    const auto prepare = [&](int thread) {
      stacks[thread].emplace(Workload({{{5, 5, 5}}}), StackLayout{.transpose_on_device = true});
    };
    const auto launch = [&](int thread) {
      const Stream stream;
      for (int round = 0; round < 100; ++round) stacks[thread]->launch(stream);
    };
    in_team({prepare, launch});
    for (const WorkloadPlan& plan : unusual_plans()) Stack(Workload(plan)).launch(Stream());
  }
  runtime().stop();
  expect_timers_paired();
}

}  // namespace accord::check
