// The three offload calls that take no stream.
#include "checks/common.hpp"
#include "harness/sweep.hpp"

namespace accord::check {
namespace {

// A backend may send these calls to a queue that no filler can reach, so their own size has to hold them
// up. The end of the range is what arrives last.
class Bulk {
 public:
  std::size_t size() const { return device.size(); }
  DeviceSpan tail() const { return device.part(size() - kSmall, kSmall); }
  Bytes host_tail() const { return {host.data() + size() - kSmall, host.data() + size()}; }
  void set_host_tail(const Bytes& data) const {
    std::memcpy(host.data() + size() - kSmall, data.data(), kSmall);
  }

  DeviceMemory device;
  HostMemory host;
};

// Runs a scenario on each kind of host memory, small and large. The stream is the process's first one, which
// a backend may borrow for calls without a stream. A control makes an asynchronous call on that stream in
// place of the call under test.
void for_each_bulk(const std::string& what,
                   const std::function<void(Trial&, const Bulk&, const Stream&)>& scenario) {
  const Stream first;
  Ordering ordering(4);
  for (const HostKind kind : kHostKinds) {
    for (const std::size_t size : {kSmall, 32 * MiB}) {
      const Bulk bulk{DeviceMemory(Bytes(size, 1)), HostMemory(Bytes(size, 1), kind)};
      ordering.expect_ordered(fmt::format("{} ({} bytes, {})", what, size, name_of(kind)),
                              [&](Trial& trial) { scenario(trial, bulk, first); });
    }
  }
}

}  // namespace

CHECK(StreamlessCallsAreExact, "SYNC-COPIES-EXACT-BYTES") {
  for (const Place host : {Place::pageable, Place::pinned}) {
    expect_exact_copies("offloadMemcpyHtoD", Place::device, host, boundary_ranges(),
                        [](Byte* to, const Byte* from, std::size_t size) {
                          api().offloadMemcpyHtoD(to, from, size);
                          runtime().sync_device();
                        });
    expect_exact_copies("offloadMemcpyDtoH", host, Place::device, boundary_ranges(),
                        [](Byte* to, const Byte* from, std::size_t size) {
                          api().offloadMemcpyDtoH(to, from, size);
                          runtime().sync_device();
                        });
  }
  std::vector<Range> ranges = boundary_sizes();
  ranges.push_back({4096, 0, 1000});
  expect_exact_fills("offloadMemset", 0, ranges, [](Byte* base, std::size_t offset, std::size_t size) {
    api().offloadMemset(base + offset, 0, size);
    runtime().sync_device();
  });
}

CHECK(StreamlessSourceIsFreeOnReturn, "SYNC-UPLOAD-SOURCE-REUSABLE") {
  // The control needs a source that is read late, which pageable memory may not be.
  const HostMemory pinned;
  for_each_bulk("offloadMemcpyHtoD, with its source changed on return", [&](Trial& trial, const Bulk& bulk,
                                                                            const Stream& held) {
    const Bytes data = trial.fresh();
    const Bytes next = trial.fresh();
    bulk.set_host_tail(data);
    pinned.assign(data);
    trial.hold(held);
    if (trial.control()) held.upload(bulk.tail(), pinned);
    trial.order([&] { api().offloadMemcpyHtoD(bulk.device.data(), bulk.host.data(), bulk.size()); });
    bulk.set_host_tail(next);
    pinned.assign(next);
    held.sync();
    runtime().sync_device();
    trial.expect(read(bulk.tail()), data);
  });
}

CHECK(StreamlessDownloadHasArrived, "SYNC-DOWNLOAD-IN-PLACE") {
  const HostMemory pinned;
  for_each_bulk("offloadMemcpyDtoH, read on return", [&](Trial& trial, const Bulk& bulk, const Stream& held) {
    pinned.assign(trial.fresh());
    bulk.set_host_tail(pinned.bytes());
    const Bytes data = trial.fresh();
    write(bulk.tail(), data);
    trial.hold(held);
    if (trial.control()) held.download(pinned, bulk.tail());
    trial.order([&] { api().offloadMemcpyDtoH(bulk.host.data(), bulk.device.data(), bulk.size()); });
    trial.expect(trial.control() ? pinned.bytes() : bulk.host_tail(), data);
    runtime().sync_device();
  });
}

CHECK(StreamsSeeStreamlessWrites, "SYNC-WRITES-VISIBLE") {
  const HostMemory seen;
  std::optional<Stream> reader;
  for (const bool fill : {false, true}) {
    for_each_bulk(
        fmt::format("{}, then a download on a stream", fill ? "offloadMemset" : "offloadMemcpyHtoD"),
        [&](Trial& trial, const Bulk& bulk, const Stream& held) {
          if (!reader) reader.emplace();
          write(bulk.tail(), trial.fresh());
          const Bytes data = fill ? Bytes(kSmall) : trial.fresh();
          bulk.set_host_tail(data);
          trial.hold(held);
          if (trial.control()) held.zero(bulk.tail());
          trial.order([&] {
            fill ? api().offloadMemset(bulk.device.data(), 0, bulk.size())
                 : api().offloadMemcpyHtoD(bulk.device.data(), bulk.host.data(), bulk.size());
          });
          reader->download(seen, bulk.tail());
          reader->sync();
          trial.expect(seen.bytes(), trial.control() ? Bytes(kSmall) : data);
          runtime().sync_device();
        });
  }
}

CHECK(StreamlessCallsComeLast, "SYNC-CALLS-FOLLOW-STREAMS") {
  const DeviceMemory memory;
  const HostMemory source;
  const HostMemory host;
  const std::array<Stream, 2> streams;
  const Stream other;
  Ordering ordering(4);
  for (const Stream& slow : streams) {
    for (const std::string call : {"offloadMemcpyDtoH", "offloadMemcpyHtoD", "offloadMemset"}) {
      const bool reads = call == "offloadMemcpyDtoH";
      const bool fills = call == "offloadMemset";
      ordering.expect_ordered("an upload on a stream, then " + call, [&](Trial& trial) {
        write(memory, trial.fresh());
        source.assign(trial.fresh());
        host.assign(fills ? Bytes(kSmall) : trial.fresh());
        const Bytes expected = reads ? source.bytes() : host.bytes();
        trial.hold(slow);
        slow.upload(memory, source);
        if (trial.control()) reads ? other.download(host, memory) : other.upload(memory, host);
        trial.order([&] {
          if (reads) return api().offloadMemcpyDtoH(host.data(), memory.data(), kSmall);
          fills ? api().offloadMemset(memory.data(), 0, kSmall)
                : api().offloadMemcpyHtoD(memory.data(), host.data(), kSmall);
        });
        other.sync();
        runtime().sync_device();
        trial.expect(reads ? host.bytes() : read(memory), expected);
      });
    }
  }
}

CHECK(StreamlessWritesHaveFinished, "SYNC-WRITES-FINISH") {
  const DeviceMemory memory;
  const HostMemory source(pattern(1), HostKind::pageable);
  const Stream stream;
  const auto expect_waits = [&](const char* function, const std::function<void()>& call) {
    if (blocking_of([&](Filler& filler) { filler.hold_watched(stream); }, call) == Blocking::returns_early) {
      fail(fmt::format("{} returned while earlier work was running", function));
    }
    runtime().sync_device();
  };
  expect_waits("offloadMemcpyHtoD", [&] { api().offloadMemcpyHtoD(memory.data(), source.data(), kSmall); });
  expect_waits("offloadMemset", [&] { api().offloadMemset(memory.data(), 0, kSmall); });
}

}  // namespace accord::check
