// Leaks, as they show from outside any backend, and in the mock's own counts.
#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "programs/generator.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

constexpr int kRepeatsInCycle = 10;
constexpr int kCyclesInWindow = 5;
constexpr int kRisesInARow = 4;
constexpr int kDoublings = 5;

struct Gauge {
  const char* name;
  // What a leak of one object at each call adds at the least.
  double smallest_leak;
  std::function<double()> read;
};

double entries_of(const char* folder) {
  return static_cast<double>(std::distance(std::filesystem::directory_iterator(folder), {}));
}

double mapped_bytes() {
  double pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) blocked("cannot read /proc/self/statm");
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

std::vector<Gauge> gauges_of(Backend& backend) {
  const Job& job = backend.job();
  std::vector<Gauge> gauges = {{"threads", 1, [] { return entries_of("/proc/self/task"); }},
                               {"file descriptors", 1, [] { return entries_of("/proc/self/fd"); }}};
  if (!job.on_mock) {
    gauges.push_back({"bytes on the heap", 16,
                      [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); }});
    gauges.push_back({"bytes of address space", 4096, mapped_bytes});
    gauges.push_back({"bytes in use on the device", 256, [&backend] {
                        const MemoryInfo info = backend.memory_info().value_or(MemoryInfo{});
                        return static_cast<double>(info.total - info.free);
                      }});
    return gauges;
  }
  // The heap is also the mock's, which remembers.
  for (const auto& [name, counter] : {std::pair("contexts", ACCORD_MOCK_CONTEXTS),
                                      {"queues", ACCORD_MOCK_QUEUES},
                                      {"buffers", ACCORD_MOCK_BUFFERS},
                                      {"events", ACCORD_MOCK_EVENTS},
                                      {"device bytes", ACCORD_MOCK_DEVICE_BYTES},
                                      {"pinned bytes", ACCORD_MOCK_HOST_BYTES}}) {
    gauges.push_back({name, 0, [&job, counter = counter] {
                        return static_cast<double>(
                            mock_control(job).counter(ACCORD_MOCK_ALL_DEVICES, counter));
                      }});
  }
  return gauges;
}

// Pools and caches fill and then stay level, and what is freed late makes peaks. So a gauge has to rise in
// its lowest reading, window after window, by as much as a leak at every fourth call would add. A doubt is
// settled by windows twice as long.
class GrowthWatch {
 public:
  GrowthWatch(Backend& backend, int doublings) : rising_(gauges_of(backend)), doublings_(doublings) {
    for (const Gauge& gauge : rising_) lows_[gauge.name].assign(kRisesInARow + doublings + 1, INFINITY);
  }

  int most_cycles() const { return kCyclesInWindow * (kRisesInARow + (2 << doublings_) - 1); }

  // Returns whether it needs another cycle.
  bool read_after_cycle() {
    for (const Gauge& gauge : rising_)
      lows_[gauge.name][window_] = std::min(lows_[gauge.name][window_], gauge.read());
    const int cycles = kCyclesInWindow << std::max(window_ - kRisesInARow, 0);
    if (++cycle_ < cycles) return true;
    std::erase_if(rising_, [&](const Gauge& gauge) {
      const std::vector<double>& low = lows_[gauge.name];
      return window_ > 0 &&
             low[window_] - low[window_ - 1] <= gauge.smallest_leak * kRepeatsInCycle * cycles / 8;
    });
    cycle_ = 0;
    report_progress(fmt::format("window {}", ++window_));
    return window_ <= kRisesInARow + doublings_ && !rising_.empty();
  }

  std::string growth() {
    std::vector<std::string> texts;
    texts.reserve(rising_.size());
    for (const Gauge& gauge : rising_)
      texts.push_back(fmt::format("{} rose from {} to {}", gauge.name, lows_[gauge.name].front(),
                                  lows_[gauge.name].back()));
    return support::join(texts, ", and ");
  }

 private:
  std::vector<Gauge> rising_;
  std::map<std::string, std::vector<double>> lows_;
  int doublings_;
  int window_ = 0;
  int cycle_ = 0;
};

// Each cycle has objects of its own.
std::string growth_in(Backend& backend, const Program& drawn, int doublings) {
  const Program calls = lower(drawn, backend.job().interface, backend.job().on_mock ? 0 : kMiB);
  GrowthWatch watch(backend, doublings);
  do {
    if (const auto difference = interpret(backend, calls))
      blocked("the cycle gives wrong bytes: " + *difference);
  } while (watch.read_after_cycle());
  return watch.growth();
}

// The objects last, and the host waits only through events, as DBCSR's threads do for hours.
std::string growth_of_lasting_objects(Backend& backend, const Generator& generator,
                                      std::vector<Op> operations) {
  std::erase_if(operations, [](Op op) {
    return op >= Op::host_check || operation(op).orders >= Orders::host_behind_stream ||
           (operation(op).orders == Orders::nothing && operation(op).moves_data());
  });
  Program drawn = generator.cycle(operations, kRepeatsInCycle);
  std::vector<Step> body = std::exchange(drawn.steps, {});
  std::erase_if(body, [](const Step& step) { return step.op == Op::end_threads; });
  for (const int stream : {0, 1})
    body.insert(body.end(), {{.op = Op::record, .stream = stream}, {.op = Op::event_sync}});
  for (Step& step : body) step.wait = WaitKind::event_sync, step.thread = kSerial;
  body.push_back({.op = Op::mark});
  GrowthWatch watch(backend, kDoublings);
  for (int cycle = 0; cycle < watch.most_cycles(); ++cycle)
    drawn.steps.insert(drawn.steps.end(), body.begin(), body.end());
  struct Settled {};
  try {
    time_calls(backend, lower(drawn, backend.job().interface, 0),
               [&](const Step& call, void* const* /*stream*/) {
                 if (call.op == Op::mark && !watch.read_after_cycle()) throw Settled();
               });
  } catch (const Settled&) {
  }
  return watch.growth();
}

std::vector<Op> cycled_operations(const Job& job, const Generator& generator) {
  std::vector<Op> operations = generator.operations();
  std::erase_if(operations, [&](Op op) {
    return op == Op::finalize || op == Op::end_threads ||
           operation(op).with_kernels != (job.interface != runtime_of(job.interface));
  });
  return operations;
}

void expect_no_growth(Backend& backend, const Generator& generator) {
  const std::vector<Op> operations = cycled_operations(backend.job(), generator);
  const std::string growth = growth_in(backend, generator.cycle(operations, kRepeatsInCycle), kDoublings);
  if (growth.empty()) return;
  std::vector<std::string> culprits;
  for (const Op op : operations) {
    if (operation(op).call != nullptr && !backend.job().is_late() &&
        !growth_in(backend, generator.cycle({op}, kRepeatsInCycle), 0).empty())
      culprits.emplace_back(backend.name_of(op));
  }
  ADD_FAILURE() << growth + ", with no end" +
                       (culprits.empty() ? "" : "; it shows in cycles of " + support::join(culprits, ", "));
}

}  // namespace

using Growth = CheckTest;
CHECKS_OF(Growth);

TEST_P(Growth, CyclesLeaveNothingBehind) {
  COVERS("NO-GROWTH", .own_process = true, .alone = true, .measures_heap = true, .time_factor = 4);
  const bool kernels = job().interface != backend.interface();
  if (kernels && job().on_mock && !mock_has_fp64(job()))
    not_applicable("needs a device with double precision");
  if (kernels) backend.start_kernels();
  for (const Family family : {Family::required, Family::recommended}) {
    if (!HasFailure() && (family == Family::required || !kernels))
      expect_no_growth(backend, Generator(job(), family));
  }
  if (HasFailure()) return;
  const Generator generator(job(), Family::required);
  const std::string growth =
      growth_of_lasting_objects(backend, generator, cycled_operations(job(), generator));
  if (!growth.empty())
    ADD_FAILURE() << growth + ", with no end, on streams that are waited for only through events";
}

}  // namespace accord::check
