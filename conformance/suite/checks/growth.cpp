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
std::vector<std::string> growth_in(Backend& backend, const Program& drawn, int doublings) {
  const Program calls = lower(drawn, backend.job().interface, backend.job().on_mock ? 0 : 256 * kKiB);
  std::vector<Gauge> rising = gauges_of(backend);
  std::map<std::string, std::vector<double>> lows;
  for (int window = 0; window <= kRisesInARow + doublings && !rising.empty(); ++window) {
    const int cycles = kCyclesInWindow << std::max(window - kRisesInARow, 0);
    report_progress(fmt::format("window {}", window + 1));
    for (const Gauge& gauge : rising) lows[gauge.name].push_back(INFINITY);
    for (int cycle = 0; cycle < cycles; ++cycle) {
      if (const auto difference = interpret(backend, calls))
        blocked("the cycle gives wrong bytes: " + *difference);
      for (const Gauge& gauge : rising)
        lows[gauge.name].back() = std::min(lows[gauge.name].back(), gauge.read());
    }
    std::erase_if(rising, [&](const Gauge& gauge) {
      const std::vector<double>& low = lows[gauge.name];
      return window > 0 &&
             low[window] - low[window - 1] <= gauge.smallest_leak * kRepeatsInCycle * cycles / 8;
    });
  }
  std::vector<std::string> texts;
  texts.reserve(rising.size());
  for (const Gauge& gauge : rising)
    texts.push_back(
        fmt::format("{} rose from {} to {}", gauge.name, lows[gauge.name].front(), lows[gauge.name].back()));
  return texts;
}

void expect_no_growth(Backend& backend, const Generator& generator) {
  const bool kernels = backend.job().interface != backend.interface();
  std::vector<Op> operations = generator.operations();
  std::erase_if(operations, [&](Op op) {
    return op == Op::finalize || op == Op::end_threads || operation(op).with_kernels != kernels;
  });
  const std::vector<std::string> growth = growth_in(backend, generator.cycle(operations, kRepeatsInCycle), 5);
  if (growth.empty()) return;
  std::vector<std::string> culprits;
  for (const Op op : operations) {
    if (operation(op).call != nullptr && !backend.job().is_late() &&
        !growth_in(backend, generator.cycle({op}, kRepeatsInCycle), 0).empty())
      culprits.emplace_back(backend.name_of(op));
  }
  ADD_FAILURE() << support::join(growth, ", and ") + ", with no end" +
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
}

}  // namespace accord::check
