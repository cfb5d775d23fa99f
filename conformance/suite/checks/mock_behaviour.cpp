// What only the mock's clock and counters can show.
#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

constexpr std::uint64_t kVirtualMinute = 60'000'000'000;

// What DBM makes and releases in one multiplication.
void run_cycle() {
  const DeviceMemory first(64 * KiB);
  const DeviceMemory second(64 * KiB);
  const HostMemory pinned(pattern(1, 64 * KiB));
  const HostMemory pageable(pattern(2), HostKind::pageable);
  const Event event;
  const Stream uploads;
  const Stream shard;
  for (int step = 0; step < 3; ++step) {
    uploads.upload(first, pinned);
    uploads.upload(first, pageable);
    uploads.record(event);
    shard.wait(event);
    shard.zero(second);
    shard.copy(second, first);
    shard.download(pinned, second);
    shard.record(event);
    event.done();
    event.sync();
  }
}

}  // namespace

CHECK(CallsTakeNoVirtualTime, "NO-HIDDEN-BLOCKING") {
  const DeviceMemory first(pattern(1));
  const DeviceMemory second(pattern(2));
  const DeviceMemory third(pattern(3));
  const HostMemory pinned(pattern(4));
  const Event event;
  const Stream busy;
  const Stream waiter;
  const Stream idle;
  const CallNames& names = runtime().names();
  const std::vector<std::pair<std::string, std::function<void()>>> calls = {
      {names.upload, [&] { busy.upload(first, pinned); }},
      {names.download, [&] { busy.download(pinned, first); }},
      {names.copy, [&] { busy.copy(second, first); }},
      {names.zero, [&] { busy.zero(first); }},
      {"recording an event", [&] { busy.record(event); }},
      {names.query, [&] { busy.record(event), event.done(); }},
      {"a stream wait", [&] { busy.record(event), waiter.wait(event); }},
      {"creating and destroying an event", [] { Event().destroy(); }},
      {"creating and destroying a stream", [] { Stream().destroy(); }},
      {"synchronizing another stream", [&] { idle.zero(third), idle.sync(); }},
      {"300 memsets in a row", [&] {
         for (int i = 0; i < 300; ++i) busy.zero(first);
       }}};
  for (const auto& [name, call] : calls) {
    const std::uint64_t begin = mock().now_ns();
    {
      const ArmedFault stall("stall:delay=1h,on=copy");
      busy.copy(second, first);
      if (!ArmedFault::fired())
        blocked("the backend's device copy is no OpenCL copy command, so it cannot be stalled");
    }
    call();
    const std::uint64_t elapsed = mock().now_ns() - begin;
    if (elapsed > kVirtualMinute)
      fail(fmt::format("a device copy and {} took {}", name, support::format_nanoseconds(elapsed)));
    busy.sync();
    waiter.sync();
  }
}

CHECK(UploadHidesBehindDeviceWork, "STREAMS-OVERLAP") {
  if (mock().counter(job().device, ACCORD_MOCK_COPY_ENGINES) == 0)
    not_applicable("this profile has no copy engine");
  const HostMemory source(Bytes(16 * MiB));
  const DeviceMemory panel(source.bytes());
  const DeviceMemory from(source.bytes());
  const DeviceMemory to(source.bytes());
  const Stream uploads;
  const Stream compute;
  const std::uint64_t before = mock().counter(job().device, ACCORD_MOCK_OVERLAP_NS);
  for (int step = 0; step < 4; ++step) {
    uploads.upload(panel, source);
    uploads.record(Event());
    for (int piece = 0; piece < 8; ++piece) compute.copy(to, from);
    compute.record(Event());
  }
  runtime().sync_device();
  expect("nanoseconds in which two engines worked",
         mock().counter(job().device, ACCORD_MOCK_OVERLAP_NS) - before, Gt(0U));
}

CHECK(CyclesLeaveNothingBehind, "NO-GROWTH") {
  // The first cycles may fill pools and caches.
  constexpr int kCycles = 200;
  const std::vector<std::pair<const char*, accord_mock_counter>> counters = {
      {"contexts", ACCORD_MOCK_CONTEXTS},         {"queues", ACCORD_MOCK_QUEUES},
      {"buffers", ACCORD_MOCK_BUFFERS},           {"events", ACCORD_MOCK_EVENTS},
      {"device bytes", ACCORD_MOCK_DEVICE_BYTES}, {"pinned bytes", ACCORD_MOCK_HOST_BYTES}};
  const auto peaks_over_cycles = [&] {
    std::vector<std::uint64_t> peaks(counters.size());
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      run_cycle();
      for (std::size_t i = 0; i < counters.size(); ++i) {
        peaks[i] = std::max(peaks[i], mock().counter(ACCORD_MOCK_ALL_DEVICES, counters[i].second));
      }
    }
    return peaks;
  };
  const std::array peaks = {peaks_over_cycles(), peaks_over_cycles(), peaks_over_cycles(),
                            peaks_over_cycles()};
  for (std::size_t i = 0; i < counters.size(); ++i) {
    if (peaks[0][i] < peaks[1][i] && peaks[1][i] < peaks[2][i] && peaks[2][i] < peaks[3][i]) {
      fail(fmt::format("live {} rose from {} to {}, {} and {} with each further {} cycles", counters[i].first,
                       peaks[0][i], peaks[1][i], peaks[2][i], peaks[3][i], kCycles));
    }
  }
}

}  // namespace accord::check
