// What a synchronize has to cover, and the order of host memory within a stream.
#include "checks/common.hpp"
#include "harness/late_work.hpp"

namespace accord::check {
namespace {

void expect_device_sync_covers(Ordering& ordering, const std::string& what, const Stream& stream) {
  LateDownload download;
  ordering.expect_ordered("a download on " + what, [&](Trial& trial) {
    download.start(trial, stream);
    trial.order([] { runtime().sync_device(); });
    download.expect_arrived(trial);
  });
}

std::vector<std::optional<Stream>> one_stream_from_each_thread() {
  std::vector<std::optional<Stream>> streams(kTeamSize);
  in_team([&](int thread) {
    runtime().activate();
    streams[thread].emplace();
  });
  return streams;
}

void expect_upload_follows_download(HostKind kind, std::size_t size) {
  const DeviceMemory from(size);
  const DeviceMemory to(size);
  const HostMemory between(size, kind);
  const Stream stream;
  const Stream other;
  expect_ordered(
      fmt::format("a download of {} bytes to {} memory, then an upload from it", size, name_of(kind)),
      [&](Trial& trial) {
        between.assign(trial.fresh(size));
        const Bytes data = trial.fresh(size);
        write(from, data);
        trial.hold(stream);
        stream.download(between, from);
        trial.order([] {});
        const Stream& uploader = trial.control() ? other : stream;
        uploader.upload(to, between);
        uploader.sync();
        stream.sync();
        trial.expect(read(to), data);
      });
}

}  // namespace

CHECK(DeviceSyncMissesNoStream, "DEVICE-SYNC-COVERS-EVERY-STREAM") {
  std::vector<Stream> streams(70);
  if (job().interface == Interface::acc) {
    std::array<int, 2> priorities{};
    api().c_dbcsr_acc_stream_priority_range.must(&priorities[0], &priorities[1]);
    for (const int priority : priorities) {
      void* handle = nullptr;
      api().c_dbcsr_acc_stream_create.must(&handle, "priority", priority);
      streams.emplace_back(handle);
    }
  }
  Ordering ordering(4);
  for (const std::size_t i :
       {std::size_t{0}, std::size_t{1}, std::size_t{33}, streams.size() - 2, streams.size() - 1}) {
    expect_device_sync_covers(ordering, fmt::format("stream {} of {}", i + 1, streams.size()), streams[i]);
  }
}

CHECK(DeviceSyncCoversWorkers, "DEVICE-SYNC-COVERS-OTHER-THREADS") {
  const auto streams = one_stream_from_each_thread();
  LateDownload download;
  Ordering ordering(4);
  for (int feeder = 1; feeder < kTeamSize; ++feeder) {
    ordering.expect_ordered(fmt::format("a download that thread {} queued", feeder), [&](Trial& trial) {
      in_team(only_on(feeder, [&] { download.start(trial, *streams[feeder]); }));
      trial.order([] { runtime().sync_device(); });
      download.expect_arrived(trial);
    });
  }
}

CHECK(DeviceSyncSurvivesDestroys, "DEVICE-SYNC-AFTER-DESTROY") {
  std::vector<Stream> streams(8);
  for (const int i : {0, 4, 2, 3, 7}) streams[i].destroy();
  Ordering ordering(4);
  for (const int i : {1, 5, 6}) {
    expect_device_sync_covers(ordering, fmt::format("stream {} of 8, after five were destroyed", i + 1),
                              streams[i]);
  }
  streams.emplace_back();
  streams[5].destroy();
  expect_device_sync_covers(ordering, "a stream that took the place of a destroyed one", streams.back());
  expect_device_sync_covers(ordering, "an old stream, after more came and went", streams[6]);
}

CHECK(DeviceSyncInTeamCoversAll, "DEVICE-SYNC-INSIDE-TEAM") {
  const auto streams = one_stream_from_each_thread();
  LateDownload download;
  Ordering ordering(4);
  for (const int feeder : {0, 2}) {
    ordering.expect_ordered(
        fmt::format("a download of thread {}, synchronized by thread 1", feeder), [&](Trial& trial) {
          const auto wait = [&] {
            trial.order([] { runtime().sync_device(); });
            download.expect_arrived(trial);
          };
          in_team({only_on(feeder, [&] { download.start(trial, *streams[feeder]); }), only_on(1, wait)});
        });
  }
}

CHECK(DeviceSyncKnowsBothRuntimes, "DEVICE-SYNC-COVERS-BOTH-INTERFACES") {
  Runtime& other = job().interface == Interface::acc ? offload_runtime() : acc_runtime();
  other.start();
  LateDownload download;
  const Stream stream;
  expect_ordered("a download, then the other interface's device synchronize", [&](Trial& trial) {
    download.start(trial, stream);
    trial.order([&] { other.sync_device(); });
    download.expect_arrived(trial);
  });
}

CHECK(StreamSyncFollowsItsWaits, "STREAM-SYNC-COVERS-WAITS") {
  LateDownload download;
  const Stream slow;
  const Stream waiter;
  const Event event;
  expect_ordered("a download that the synchronized stream had only waited for", [&](Trial& trial) {
    download.start(trial, slow);
    slow.record(event);
    trial.order([&] { waiter.wait(event); });
    waiter.sync();
    download.expect_arrived(trial);
  });
}

CHECK(PinnedUploadFollowsDownload, "HOST-MEMORY-IN-STREAM-ORDER") {
  for (const std::size_t size : {std::size_t{8}, kSmall, 4 * MiB})
    expect_upload_follows_download(HostKind::pinned, size);
}

CHECK(PageableUploadFollowsDownload, "PAGEABLE-IN-STREAM-ORDER") {
  for (const std::size_t size : {std::size_t{8}, kSmall, 4 * MiB})
    expect_upload_follows_download(HostKind::pageable, size);
}

CHECK(LastDownloadWins, "DOWNLOADS-SHARE-A-TARGET") {
  const DeviceMemory first;
  const DeviceMemory second;
  const Stream stream;
  const Stream other;
  Ordering ordering;
  for (const HostKind kind : kHostKinds) {
    const HostMemory target(kSmall, kind);
    ordering.expect_ordered(fmt::format("two downloads to one {} range", name_of(kind)), [&](Trial& trial) {
      write(first, trial.fresh());
      const Bytes data = trial.fresh();
      write(second, data);
      trial.hold(stream);
      stream.download(target, first);
      trial.order([] {});
      const Stream& last = trial.control() ? other : stream;
      last.download(target, second);
      last.sync();
      stream.sync();
      trial.expect(target.bytes(), data);
    });
  }
}

}  // namespace accord::check
