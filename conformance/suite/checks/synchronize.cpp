// What a synchronize has to cover, and the order of host memory within a stream.
#include "checks/common.hpp"
#include "harness/late_work.hpp"

namespace accord::check {
namespace {

void expect_device_sync_covers(Backend& backend, Ordering& ordering, const std::string& what,
                               const Stream& stream) {
  LateDownload download(backend);
  ordering.expect_ordered("a download on " + what, [&](Trial& trial) {
    download.start(trial, stream);
    trial.order([&] { backend.sync_device(); });
    download.expect_arrived(trial);
  });
}

std::vector<std::optional<Stream>> one_stream_from_each_thread(Backend& backend) {
  std::vector<std::optional<Stream>> streams(kTeamSize);
  in_team([&](int thread) {
    backend.activate();
    streams[thread].emplace(backend);
  });
  return streams;
}

void expect_upload_follows_download(Backend& backend, HostKind kind, std::size_t size) {
  const DeviceMemory from(backend, size);
  const DeviceMemory to(backend, size);
  const HostMemory between(backend, size, kind);
  const Stream stream(backend);
  const Stream other(backend);
  expect_ordered(
      backend,
      fmt::format("a download of {} bytes to {} memory, then an upload from it", size, name_of(kind)),
      [&](Trial& trial) {
        between.assign(trial.fresh(size));
        const Bytes data = trial.fresh(size);
        from.assign(data);
        trial.hold(stream);
        stream.download(between, from);
        const Stream& uploader = trial.behind(stream, other);
        uploader.upload(to, between);
        uploader.sync();
        stream.sync();
        trial.expect(backend.read(to), data);
      });
}

}  // namespace

using Synchronize = CheckTest;
CHECKS_OF(Synchronize);

TEST_P(Synchronize, DeviceSyncMissesNoStream) {
  COVERS("DEVICE-SYNC-COVERS-EVERY-STREAM", .judges_order = true);
  auto streams = several<Stream>(backend, kManyStreams);
  if (job().interface == Interface::acc) {
    std::array<int, 2> priorities{};
    api().c_dbcsr_acc_stream_priority_range.must(&priorities[0], &priorities[1]);
    for (const int priority : priorities) streams.push_back(Stream::with(backend, "priority", priority));
  }
  Ordering ordering(backend);
  for (const std::size_t i :
       {std::size_t{0}, std::size_t{1}, streams.size() / 2, streams.size() - 2, streams.size() - 1}) {
    expect_device_sync_covers(backend, ordering, fmt::format("stream {} of {}", i + 1, streams.size()),
                              streams[i]);
  }
}

TEST_P(Synchronize, DeviceSyncCoversWorkers) {
  COVERS("DEVICE-SYNC-COVERS-OTHER-THREADS", .judges_order = true);
  const auto streams = one_stream_from_each_thread(backend);
  LateDownload download(backend);
  Ordering ordering(backend);
  for (int feeder = 1; feeder < kTeamSize; ++feeder) {
    ordering.expect_ordered(fmt::format("a download that thread {} queued", feeder), [&](Trial& trial) {
      in_team(only_on(feeder, [&] { download.start(trial, *streams[feeder]); }));
      trial.order([&] { backend.sync_device(); });
      download.expect_arrived(trial);
    });
  }
}

TEST_P(Synchronize, DeviceSyncSurvivesDestroys) {
  COVERS("DEVICE-SYNC-AFTER-DESTROY", .judges_order = true);
  auto streams = several<Stream>(backend, 8);
  for (const int i : {0, 4, 2, 3, 7}) streams[i].destroy();
  Ordering ordering(backend);
  for (const int i : {1, 5, 6}) {
    expect_device_sync_covers(backend, ordering,
                              fmt::format("stream {} of 8, after five were destroyed", i + 1), streams[i]);
  }
  streams.emplace_back(backend);
  streams[5].destroy();
  expect_device_sync_covers(backend, ordering, "a stream that took the place of a destroyed one",
                            streams.back());
  expect_device_sync_covers(backend, ordering, "an old stream, after more came and went", streams[6]);
}

TEST_P(Synchronize, DeviceSyncInTeamCoversAll) {
  COVERS("DEVICE-SYNC-INSIDE-TEAM", .judges_order = true);
  const auto streams = one_stream_from_each_thread(backend);
  LateDownload download(backend);
  Ordering ordering(backend);
  for (const int feeder : {0, 2}) {
    ordering.expect_ordered(
        fmt::format("a download of thread {}, synchronized by thread 1", feeder), [&](Trial& trial) {
          const auto wait = [&] {
            trial.order([&] { backend.sync_device(); });
            download.expect_arrived(trial);
          };
          take_turns({{feeder, [&] { download.start(trial, *streams[feeder]); }}, {1, wait}});
        });
  }
}

TEST_P(Synchronize, DeviceSyncKnowsBothInterfaces) {
  COVERS("DEVICE-SYNC-COVERS-BOTH-INTERFACES", .judges_order = true);
  Backend& other = backend.through(backend.is_acc() ? Interface::offload : Interface::acc);
  other.start();
  LateDownload download(backend);
  std::vector<Stream> streams;
  streams.emplace_back(backend);
  if (backend.is_acc()) {
    int least = 0, greatest = 0;
    api().c_dbcsr_acc_stream_priority_range.must(&least, &greatest);
    for (const int priority : {least, greatest})
      streams.push_back(Stream::with(backend, "priority", priority));
  }
  for (const Stream& stream : streams) {
    expect_ordered(backend, "a download, then the other interface's device synchronize", [&](Trial& trial) {
      download.start(trial, stream);
      trial.order([&] { other.sync_device(); });
      download.expect_arrived(trial);
    });
  }
}

TEST_P(Synchronize, StreamSyncFollowsItsWaits) {
  COVERS("STREAM-SYNC-COVERS-WAITS", .judges_order = true);
  LateDownload download(backend);
  const Stream slow(backend);
  const Stream waiter(backend);
  const Event event(backend);
  expect_ordered(backend, "a download that the synchronized stream had only waited for", [&](Trial& trial) {
    download.start(trial, slow);
    slow.record(event);
    trial.order([&] { waiter.wait(event); });
    waiter.sync();
    download.expect_arrived(trial);
  });
}

TEST_P(Synchronize, PinnedUploadFollowsDownload) {
  COVERS("HOST-MEMORY-IN-STREAM-ORDER", .judges_order = true);
  for (const std::size_t size : {std::size_t{8}, kSmall, 4 * kMiB})
    expect_upload_follows_download(backend, HostKind::pinned, size);
}

TEST_P(Synchronize, PageableUploadFollowsDownload) {
  COVERS("PAGEABLE-IN-STREAM-ORDER", .judges_order = true);
  for (const std::size_t size : {std::size_t{8}, kSmall, 4 * kMiB})
    expect_upload_follows_download(backend, HostKind::pageable, size);
}

TEST_P(Synchronize, LastDownloadWins) {
  COVERS("DOWNLOADS-SHARE-A-TARGET", .judges_order = true);
  const DeviceMemory first(backend);
  const DeviceMemory second(backend);
  const Stream stream(backend);
  const Stream other(backend);
  Ordering ordering(backend);
  for (const HostKind kind : kHostKinds) {
    const HostMemory target(backend, kSmall, kind);
    ordering.expect_ordered(fmt::format("two downloads to one {} range", name_of(kind)), [&](Trial& trial) {
      first.assign(trial.fresh());
      const Bytes data = trial.fresh();
      second.assign(data);
      trial.hold(stream);
      stream.download(target, first);
      const Stream& last = trial.behind(stream, other);
      last.download(target, second);
      last.sync();
      stream.sync();
      trial.expect(target.bytes(), data);
    });
  }
}

}  // namespace accord::check
