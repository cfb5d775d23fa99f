#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "harness/timers.hpp"
#include "kernels/stack.hpp"
#include "programs/census.hpp"
#include "programs/generator.hpp"
#include "programs/interludes.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// A status that no backend would choose by itself.
constexpr int kOwnExitStatus = 42;

// Any thread may meet an input error.
constexpr const char* kOtherThread = "on a thread that made no call";
std::vector<std::string> exiting_threads(bool /*full*/) { return {"from main", kOtherThread}; }

constexpr const char* kFailingCalls = "calls that fail";
std::vector<std::string> timed_calls(bool /*full*/) { return {"calls that succeed", kFailingCalls}; }

// A device with no doubles can decline a stack, but can only fail to give norms.
Program possible_calls(const Job& job, Program drawn) {
  if (job.on_mock && !mock_has_fp64(job))
    std::erase_if(drawn.steps, [](const Step& step) { return step.op == Op::norms; });
  return lower(drawn, job.interface, 0);
}

// A call that is empty, trivial or declined may return before its timer stops.
void take_short_cuts(Backend& backend) {
  const Job& job = backend.job();
  const Drafter drafter(job.seed, "", job.interface, false);
  time_calls(backend, possible_calls(job, draw_interludes(drafter, Op::event_sync)));
  if (!drafter.has_kernels() || job.on_mock) return;
  const Program corners = lower(draw_corners(drafter, Op::multiply_stack), job.interface, 0);
  const Stopwatch stopwatch;
  int launches = 0;
  int made = 0;
  time_calls(backend, corners, [&](const Step& call, void* const* /*stream*/) {
    if (!call.work) return;
    ++launches;
    // A backend may compile for each shape.
    if (!job.full && stopwatch.seconds() > job.budget()) throw Declined();
    report_progress(fmt::format("{} launches of corner shapes", ++made));
  });
  if (made < launches) {
    add_note(fmt::format("{}: {} of {} launches of corner shapes fitted in {:.2g} s", name_of(job.interface),
                         made, launches, job.budget()));
  }
}

std::vector<const Symbol*> grid_calls(Backend& backend) {
  return {&backend.api().offloadMemcpyToSymbol, &backend.api().offloadEnsureMallocHeapSize};
}

void expect_exported(const std::vector<const Symbol*>& functions) {
  std::vector<std::string> missing;
  for (const Symbol* function : functions) {
    if (!function->exported()) missing.emplace_back(function->name());
  }
  if (!missing.empty()) ADD_FAILURE() << "not exported: " + support::join(missing, ", ");
}

void expect_team_works(Backend& backend, const std::string& when, int size = kTeamSize) {
  const auto work = [&](int thread) {
    backend.activate();
    const Stream stream(backend);
    expect_round_trip(when, stream, thread);
    const Event event(backend);
    stream.record(event);
    stream.sync();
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

using LifeCycle = CheckTest;
CHECKS_OF(LifeCycle);

TEST_P(LifeCycle, EveryFunctionIsExported) {
  COVERS("EXPORTS-COMPLETE", .cold = true, .quick = true);
  std::vector<const Symbol*> functions = api().functions_of(job().interface);
  for (const Symbol* judged_elsewhere : grid_calls(backend)) std::erase(functions, judged_elsewhere);
  const std::vector<const Symbol*> device_calls = api().device_calls();
  if (job().interface == Interface::offload &&
      std::any_of(device_calls.begin(), device_calls.end(), [](const Symbol* f) { return f->exported(); })) {
    functions.insert(functions.end(), device_calls.begin(), device_calls.end());
  }
  expect_exported(functions);
  if (!api().offers(runtime_of(job().interface))) {
    ADD_FAILURE() << fmt::format("{} works on the {} interface, which is not offered",
                                 name_of(job().interface), name_of(runtime_of(job().interface)));
  }
}

TEST_P(LifeCycle, GridCallsAreExported) {
  COVERS("GRID-CALLS-EXPORTED", .cold = true);
  expect_exported(grid_calls(backend));
}

TEST_P(LifeCycle, CountComesFirst) {
  COVERS("COUNT-BEFORE-INIT", .cold = true);
  const int before = *backend.device_count();
  EXPECT_THAT(before, Gt(job().device)) << "c_dbcsr_acc_get_ndevices before init";
  backend.start();
  EXPECT_THAT(*backend.device_count(), Eq(before)) << "c_dbcsr_acc_get_ndevices after init";
}

TEST_P(LifeCycle, TeamActivatesBeforeInit) {
  COVERS("ACTIVATE-BEFORE-INIT", .cold = true);
  backend.start();
  expect_round_trip("after every thread activated before init", Stream(backend));
}

TEST_P(LifeCycle, MasterInitsInsideTeam) {
  COVERS("INIT-INSIDE-TEAM");
  expect_team_works(backend, "between init and finalize");
  backend.stop();
}

TEST_P(LifeCycle, SerialProgramInits) {
  COVERS("INIT-OUTSIDE-TEAM", .cold = true);
  backend.device_count();
  backend.activate();
  api().c_dbcsr_acc_init.must();
  backend.activate();
  expect_round_trip("after a serial init", Stream(backend));
  api().c_dbcsr_acc_finalize.must();
}

TEST_P(LifeCycle, SecondStartWorks) {
  COVERS("INIT-AFTER-FINALIZE", .cold = true);
  for (const int size : {2, kTeamSize, kTeamSize}) {
    backend.start(size);
    expect_team_works(backend, fmt::format("in a team of {}", size), size);
    backend.stop(size);
    EXPECT_THAT(*backend.device_count(), Gt(job().device)) << "c_dbcsr_acc_get_ndevices after finalize";
  }
}

TEST_P(LifeCycle, AnyOrderIsHarmless) {
  COVERS("INIT-IN-ANY-ORDER", .cold = true, .own_process = true, .variants = life_cycle_orders);
  for (const std::string& call : support::split(job().variant, ' ')) {
    if (call == "init") api().c_dbcsr_acc_init.must();
    if (call == "finalize") api().c_dbcsr_acc_finalize.must();
    if (call == "activate") backend.activate();
  }
  backend.start();
  expect_team_works(backend, "after a normal start");
  backend.stop();
}

TEST_P(LifeCycle, SecondOffloadInitKeepsObjects) {
  COVERS("OFFLOAD-INIT-REPEATS");
  if (api().offers(Interface::acc)) backend.through(Interface::acc).start();
  const DeviceMemory memory(backend, pattern(1));
  const Stream stream(backend);
  api().libxstream_init.must();
  EXPECT_THAT(memory.bytes(), HasBytes(pattern(1))) << "memory from before the second libxstream_init";
  expect_round_trip("on a stream from before the second libxstream_init", stream);
}

TEST_P(LifeCycle, OffloadStandsAlone) {
  COVERS("OFFLOAD-WITHOUT-ACC");
  expect_round_trip("with no ACC init", Stream(backend));
}

TEST_P(LifeCycle, OffloadOutlivesAcc) {
  COVERS("OFFLOAD-SURVIVES-FINALIZE");
  backend.through(Interface::acc).start();
  DeviceMemory large(backend, 128 * kMiB);
  std::vector<DeviceMemory> memory;
  std::vector<HostMemory> pinned;
  for (const std::size_t size : {std::size_t{100}, kSmall, 2 * kMiB}) {
    // A pool that both interfaces share hands these out next.
    DeviceMemory(backend.through(Interface::acc), size).destroy();
    HostMemory(backend.through(Interface::acc), size).destroy();
    // First, since filling the device's memory takes a pinned block too.
    pinned.emplace_back(backend, pattern(2, size));
    memory.emplace_back(backend, pattern(1, size));
  }
  const auto expect_kept = [&](const std::string& when) {
    backend.activate();
    for (const DeviceMemory& one : memory)
      EXPECT_THAT(one.bytes(), HasBytes(pattern(1, one.size()))) << "device memory " << when;
    for (const HostMemory& one : pinned)
      EXPECT_THAT(one.bytes(), HasBytes(pattern(2, one.size()))) << "pinned memory " << when;
  };
  backend.through(Interface::acc).stop();
  expect_kept("after c_dbcsr_acc_finalize");
  backend.through(Interface::acc).start();
  expect_kept("after the next c_dbcsr_acc_init");
  backend.through(Interface::acc).stop();
  expect_kept("after the second c_dbcsr_acc_finalize");

  for (DeviceMemory& one : memory) one.destroy();
  for (HostMemory& one : pinned) one.destroy();
  large.destroy();
  if (const std::optional<MemoryInfo> info = backend.memory_info()) {
    EXPECT_THAT(info->free, Le(info->total))
        << "the free amount, once memory from before the finalize is freed";
  }
  expect_round_trip("after c_dbcsr_acc_finalize", Stream(backend));
}

TEST_P(LifeCycle, TidyProcessExits) {
  COVERS("EXIT-CLEANLY", .own_process = true);
  expect_team_works(backend, "before exit");
  backend.stop();
  judge_exit(kOwnExitStatus);
}

TEST_P(LifeCycle, UntidyProcessExits) {
  COVERS("EXIT-WITHOUT-CLEANUP", .own_process = true, .variants = exiting_threads);
  DeviceMemory memory(backend, 16 * kMiB);
  HostMemory pinned(backend, pattern(1, memory.size()));
  Stream stream(backend);
  Event event(backend);
  for (int round = 0; round < 4; ++round) {
    // That nothing waits for them is the point.
    const UnreportedRace unawaited(job());
    stream.upload(memory, pinned);
    stream.download(pinned, memory);
  }
  stream.record(event);
  for (Owned* object : std::initializer_list<Owned*>{&memory, &pinned, &stream, &event}) object->abandon();
  judge_exit(kOwnExitStatus, job().variant == kOtherThread);
}

TEST_P(LifeCycle, TimersNest) {
  COVERS("TIMING-CALLBACKS-PAIRED", .own_process = true, .variants = timed_calls, .time_factor = 3);
  if (job().variant == kFailingCalls) journal(Entry::stop_means_skip, "a failing call ends the process");
  if (job().interface == Interface::libsmm) backend.start_kernels();
  const Generator generator(job(), job().variant == kFailingCalls ? Family::refusals : Family::required);
  time_calls(backend, possible_calls(job(), generator.cycle(generator.operations(), 5)));
  if (job().variant != kFailingCalls) expect_team_works(backend, "under timers");
  if (job().variant != kFailingCalls && job().interface == Interface::libsmm) {
    // Backends mostly time their compiles.
    std::array<std::optional<Stack>, kTeamSize> stacks;
    const auto prepare = [&](int thread) {
      stacks[thread].emplace(backend, WorkloadPlan{{{5, 5, 5}}}, StackLayout{.transpose_on_device = true});
    };
    const auto launch = [&](int thread) {
      const Stream stream(backend);
      for (int round = 0; round < 100; ++round) stacks[thread]->launch(stream);
    };
    in_team({prepare, launch});
    for (const WorkloadPlan& plan : unusual_plans()) Stack(backend, plan).launch(Stream(backend));
  }
  if (job().variant != kFailingCalls && timers_were_called()) take_short_cuts(backend);
  backend.stop();
  expect_timers_paired();
}

}  // namespace accord::check
