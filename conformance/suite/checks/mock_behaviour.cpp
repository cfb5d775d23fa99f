// What only the mock's clock and counters can show.
#include "checks/common.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

constexpr std::uint64_t kVirtualMinute = 60'000'000'000;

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

}  // namespace accord::check
