// What only the mock's clock and counters can show.
#include "checks/common.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

constexpr std::uint64_t kVirtualMinute = 60'000'000'000;

// What DBM makes and releases in one multiplication.
void run_cycle(Backend& backend) {
  const DeviceMemory first(backend, 64 * kKiB);
  const DeviceMemory second(backend, 64 * kKiB);
  const HostMemory pinned(backend, pattern(1, 64 * kKiB));
  const HostMemory pageable(backend, pattern(2), HostKind::pageable);
  const Event event(backend);
  const Stream uploads(backend);
  const Stream shard(backend);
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

using MockBehaviour = CheckTest;
CHECKS_OF(MockBehaviour);

TEST_P(MockBehaviour, CallsTakeNoVirtualTime) {
  COVERS("NO-HIDDEN-BLOCKING");
  const DeviceMemory first(backend, pattern(1));
  const DeviceMemory second(backend, pattern(2));
  const DeviceMemory third(backend, pattern(3));
  const HostMemory pinned(backend, pattern(4));
  const Event event(backend);
  const Stream busy(backend);
  const Stream waiter(backend);
  const Stream idle(backend);
  const std::vector<std::pair<std::string, std::function<void()>>> calls = {
      {backend.name_of(Op::upload), [&] { busy.upload(first, pinned); }},
      {backend.name_of(Op::download), [&] { busy.download(pinned, first); }},
      {backend.name_of(Op::copy), [&] { busy.copy(second, first); }},
      {backend.name_of(Op::zero), [&] { busy.zero(first); }},
      {"recording an event", [&] { busy.record(event); }},
      {backend.name_of(Op::poll), [&] { busy.record(event), event.done(); }},
      {"a stream wait", [&] { busy.record(event), waiter.wait(event); }},
      {"creating and destroying an event", [&] { Event(backend).destroy(); }},
      {"creating and destroying a stream", [&] { Stream(backend).destroy(); }},
      {"synchronizing another stream", [&] { idle.zero(third), idle.sync(); }},
      {"hundreds of memsets in a row", [&] {
         for (int i = 0; i < past(256); ++i) busy.zero(first);
       }}};
  for (const auto& [name, call] : calls) {
    const std::uint64_t begin = mock().now_ns();
    {
      const ArmedFault stall(job(), "stall:delay=1h,on=copy");
      busy.copy(second, first);
      if (!stall.fired())
        blocked("the backend's device copy is no OpenCL copy command, so it cannot be stalled");
    }
    call();
    const std::uint64_t elapsed = mock().now_ns() - begin;
    if (elapsed > kVirtualMinute)
      ADD_FAILURE() << fmt::format("a device copy and {} took {}", name,
                                   support::format_nanoseconds(elapsed));
    busy.sync();
    waiter.sync();
  }
}

TEST_P(MockBehaviour, UploadHidesBehindDeviceWork) {
  COVERS("STREAMS-OVERLAP");
  if (mock().counter(job().device, ACCORD_MOCK_COPY_ENGINES) == 0)
    not_applicable("this profile has no copy engine");
  const HostMemory source(backend, Bytes(16 * kMiB));
  const DeviceMemory panel(backend, source.bytes());
  const DeviceMemory from(backend, source.bytes());
  const DeviceMemory to(backend, source.bytes());
  const Stream uploads(backend);
  const Stream compute(backend);
  const std::uint64_t before = mock().counter(job().device, ACCORD_MOCK_OVERLAP_NS);
  for (int step = 0; step < 4; ++step) {
    uploads.upload(panel, source);
    uploads.record(Event(backend));
    for (int piece = 0; piece < 8; ++piece) compute.copy(to, from);
    compute.record(Event(backend));
  }
  backend.sync_device();
  EXPECT_THAT(mock().counter(job().device, ACCORD_MOCK_OVERLAP_NS) - before, Gt(0U))
      << "nanoseconds in which two engines worked";
}

TEST_P(MockBehaviour, CyclesLeaveNothingBehind) {
  COVERS("NO-GROWTH");
  // The first cycles may fill pools and caches.
  constexpr int kCycles = 200;
  const std::vector<std::pair<const char*, accord_mock_counter>> counters = {
      {"contexts", ACCORD_MOCK_CONTEXTS},         {"queues", ACCORD_MOCK_QUEUES},
      {"buffers", ACCORD_MOCK_BUFFERS},           {"events", ACCORD_MOCK_EVENTS},
      {"device bytes", ACCORD_MOCK_DEVICE_BYTES}, {"pinned bytes", ACCORD_MOCK_HOST_BYTES}};
  const auto peaks_over_cycles = [&] {
    std::vector<std::uint64_t> peaks(counters.size());
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      run_cycle(backend);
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
      ADD_FAILURE() << fmt::format("live {} rose from {} to {}, {} and {} with each further {} cycles",
                                   counters[i].first, peaks[0][i], peaks[1][i], peaks[2][i], peaks[3][i],
                                   kCycles);
    }
  }
}

}  // namespace accord::check
