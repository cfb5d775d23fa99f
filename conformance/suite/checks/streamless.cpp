// The three offload calls that take no stream.
#include "checks/common.hpp"
#include "harness/copy_limits.hpp"
#include "harness/sweep.hpp"

namespace accord::check {
namespace {

Bytes tail_of(const HostMemory& host) {
  return {host.data() + host.size() - kSmall, host.data() + host.size()};
}

void set_tail(const HostMemory& host, const Bytes& data) {
  std::memcpy(host.data() + host.size() - kSmall, data.data(), kSmall);
}

// A backend may send these calls to a queue that no filler can reach, so their own size has to hold them
// up. The end of the range is what arrives last.
struct Bulk {
  Bulk(Backend& backend, const Bytes& contents, HostKind kind)
      : device(backend, contents), host(backend, contents, kind), pinned(backend, contents) {}

  std::size_t size() const { return device.size(); }
  DeviceSpan tail() const { return device.part(size() - kSmall, kSmall); }
  // The control needs memory that is used late, which pageable memory may not be.
  const HostMemory& host_of(const Trial& trial) const { return trial.control() ? pinned : host; }

  DeviceMemory device;
  HostMemory host, pinned;
};

// Runs a scenario on each kind of host memory, small and large. The stream is the process's first one, which
// a backend may borrow for calls without a stream. A control makes the asynchronous call on that stream in
// place of the call under test.
void for_each_bulk(Backend& backend, const std::string& what,
                   const std::function<void(Trial&, const Bulk&, const Stream&)>& scenario) {
  const Stream first(backend);
  Ordering ordering(backend);
  for (const HostKind kind : kHostKinds) {
    const auto scenario_of = [&](std::size_t size) -> Scenario {
      return [&, bulk = std::make_shared<Bulk>(backend, Bytes(size, 1), kind)](Trial& trial) {
        scenario(trial, *bulk, first);
      };
    };
    ordering.expect_ordered(fmt::format("{} (small, {})", what, name_of(kind)), scenario_of(kSmall));
    ordering.expect_ordered_by_size(fmt::format("{} (large, {})", what, name_of(kind)), scenario_of);
  }
}

}  // namespace

using Streamless = CheckTest;
CHECKS_OF(Streamless);

TEST_P(Streamless, StreamlessCallsAreExact) {
  COVERS("SYNC-COPIES-EXACT-BYTES");
  for (const HostKind host : kHostKinds) {
    for (const Op op : {Op::sync_upload, Op::sync_download})
      expect_exact(backend, {op, boundary_ranges(job().full), host});
  }
  for (const Op op : {Op::sync_upload, Op::sync_download})
    expect_long_copy_exact(backend, op), expect_copy_stays_in_mapping(backend, op);
  std::vector<Range> ranges = boundary_sizes(job().full);
  ranges.push_back({4096, 0, 1000});
  expect_exact(backend, {Op::sync_memset, ranges});
}

TEST_P(Streamless, StreamlessSourceIsFreeOnReturn) {
  COVERS("SYNC-UPLOAD-SOURCE-REUSABLE", .judges_order = true);
  for_each_bulk(backend, "offloadMemcpyHtoD, with its source changed on return",
                [&](Trial& trial, const Bulk& bulk, const Stream& held) {
                  const Bytes data = trial.fresh();
                  const Bytes next = trial.fresh();
                  set_tail(bulk.host_of(trial), data);
                  trial.hold(held);
                  trial.order_or(
                      [&] { api().offloadMemcpyHtoD(bulk.device.data(), bulk.host.data(), bulk.size()); },
                      [&] { held.upload(bulk.device, bulk.pinned); });
                  set_tail(bulk.host_of(trial), next);
                  held.sync();
                  backend.sync_device();
                  trial.expect(backend.read(bulk.tail()), data);
                });
}

TEST_P(Streamless, StreamlessDownloadHasArrived) {
  COVERS("SYNC-DOWNLOAD-IN-PLACE", .judges_order = true);
  for_each_bulk(
      backend, "offloadMemcpyDtoH, read on return", [&](Trial& trial, const Bulk& bulk, const Stream& held) {
        set_tail(bulk.host_of(trial), trial.fresh());
        const Bytes data = trial.fresh();
        backend.write(bulk.tail(), data);
        trial.hold(held);
        trial.order_or([&] { api().offloadMemcpyDtoH(bulk.host.data(), bulk.device.data(), bulk.size()); },
                       [&] { held.download(bulk.pinned, bulk.device); });
        trial.expect(tail_of(bulk.host_of(trial)), data);
        backend.sync_device();
      });
}

TEST_P(Streamless, StreamsSeeStreamlessWrites) {
  COVERS("SYNC-WRITES-VISIBLE", .judges_order = true);
  const HostMemory seen(backend);
  std::optional<Stream> reader;
  for (const bool fill : {false, true}) {
    for_each_bulk(
        backend, fmt::format("{}, then a download on a stream", fill ? "offloadMemset" : "offloadMemcpyHtoD"),
        [&](Trial& trial, const Bulk& bulk, const Stream& held) {
          if (!reader) reader.emplace(backend);
          backend.write(bulk.tail(), trial.fresh());
          const Bytes data = fill ? Bytes(kSmall) : trial.fresh();
          set_tail(bulk.host_of(trial), data);
          trial.hold(held);
          trial.order_or(
              [&] {
                fill ? api().offloadMemset(bulk.device.data(), 0, bulk.size())
                     : api().offloadMemcpyHtoD(bulk.device.data(), bulk.host.data(), bulk.size());
              },
              [&] { fill ? held.zero(bulk.device) : held.upload(bulk.device, bulk.pinned); });
          reader->download(seen, bulk.tail());
          reader->sync();
          trial.expect(seen.bytes(), data);
          backend.sync_device();
        });
  }
}

TEST_P(Streamless, StreamlessCallsComeLast) {
  COVERS("SYNC-CALLS-FOLLOW-STREAMS", .judges_order = true);
  const DeviceMemory memory(backend);
  const HostMemory source(backend);
  const HostMemory host(backend);
  const auto streams = several<Stream>(backend, 2);
  const Stream other(backend);
  Ordering ordering(backend);
  for (const Stream& slow : streams) {
    for (const std::string call : {"offloadMemcpyDtoH", "offloadMemcpyHtoD", "offloadMemset"}) {
      const bool reads = call == "offloadMemcpyDtoH";
      const bool fills = call == "offloadMemset";
      ordering.expect_ordered("an upload on a stream, then " + call, [&](Trial& trial) {
        memory.assign(trial.fresh());
        source.assign(trial.fresh());
        host.assign(fills ? Bytes(kSmall) : trial.fresh());
        const Bytes expected = reads ? source.bytes() : host.bytes();
        trial.hold(slow);
        slow.upload(memory, source);
        trial.order_or(
            [&] {
              if (reads) return api().offloadMemcpyDtoH(host.data(), memory.data(), kSmall);
              fills ? api().offloadMemset(memory.data(), 0, kSmall)
                    : api().offloadMemcpyHtoD(memory.data(), host.data(), kSmall);
            },
            [&] { reads ? other.download(host, memory) : other.upload(memory, host); });
        other.sync();
        backend.sync_device();
        trial.expect(reads ? host.bytes() : memory.bytes(), expected);
      });
    }
  }
}

TEST_P(Streamless, StreamlessWritesHaveFinished) {
  COVERS("SYNC-WRITES-FINISH");
  const DeviceMemory memory(backend);
  const HostMemory source(backend, pattern(1), HostKind::pageable);
  const Stream stream(backend);
  const auto expect_waits = [&](const char* function, const std::function<void()>& call) {
    if (blocking_of(backend, {[&](Filler& filler) { filler.hold_watched(stream); }, call}) ==
        Blocking::returns_early) {
      ADD_FAILURE() << fmt::format("{} returned while earlier work was running", function);
    }
    backend.sync_device();
  };
  expect_waits("offloadMemcpyHtoD", [&] { api().offloadMemcpyHtoD(memory.data(), source.data(), kSmall); });
  expect_waits("offloadMemset", [&] { api().offloadMemset(memory.data(), 0, kSmall); });
}

}  // namespace accord::check
