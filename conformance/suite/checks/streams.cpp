#include <sys/mman.h>

#include <climits>
#include <ctime>
#include <fstream>
#include <set>

#include "checks/common.hpp"
#include "programs/bursts.hpp"

namespace accord::check {
namespace {

void expect_priority_works(Backend& backend, int priority) {
  expect_round_trip(fmt::format("on a stream of priority {}", priority),
                    Stream::with(backend, "stream", priority));
}

// Least and greatest.
std::pair<int, int> priority_range(Backend& backend) {
  std::pair<int, int> range = {INT_MIN, INT_MAX};
  backend.api().c_dbcsr_acc_stream_priority_range.must(&range.first, &range.second);
  return range;
}

double thread_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// For how long this thread has been ready to run, with no core to run on.
double thread_queued_seconds() {
  double running_ns = 0;
  double queued_ns = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running_ns >> queued_ns;
  return 1e-9 * queued_ns;
}

}  // namespace

using Streams = CheckTest;
CHECKS_OF(Streams);

TEST_P(Streams, StreamsAreDistinct) {
  COVERS("STREAM-HANDLES-DISTINCT");
  const auto streams = several<Stream>(backend, kManyStreams);
  std::set<void*> handles;
  for (const Stream& stream : streams) {
    ASSERT_THAT(stream.handle(), NotNull()) << "a new stream";
    handles.insert(stream.handle());
  }
  EXPECT_THAT(handles.size(), Eq(streams.size()))
      << fmt::format("distinct handles among {} live streams", streams.size());
}

TEST_P(Streams, AnyNameWillDo) {
  COVERS("STREAM-NAME-OPTIONAL");
  std::string long_name(5000, 'n'), every_byte;
  for (int byte = 255; byte > 0; --byte) every_byte += static_cast<char>(byte);
  for (const char* name :
       {static_cast<const char*>(nullptr), "", "MemCpy (odd ticks)", "Calc stream   1", "h2d/d2h",
        "100%s%s%s%n", "\"a\\b\"\n<&>", "Str\xC3\xB6m \xFF", long_name.c_str(), every_byte.c_str()}) {
    expect_round_trip(fmt::format("on a stream named {:.20}", name != nullptr ? name : "NULL"),
                      Stream::with(backend, name, -1));
  }
}

TEST_P(Streams, NameIsNotReadLater) {
  COVERS("STREAM-NAME-NOT-KEPT");
  auto* page =
      static_cast<char*>(mmap(nullptr, kSmall, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (page == MAP_FAILED) blocked("the host has no room for a page");
  fmt::format_to(page, "Calc stream   1");
  Stream stream = Stream::with(backend, page, -1);
  // The page stays reserved, so any later read of the name is a crash.
  mprotect(page, kSmall, PROT_NONE);
  expect_round_trip("after the name went away", stream);
  const Event event(backend);
  stream.record(event);
  backend.sync_device();
  stream.destroy();
}

TEST_P(Streams, GreatestIsNotLarger) {
  COVERS("PRIORITY-RANGE-ORDERED");
  const auto [least, greatest] = priority_range(backend);
  EXPECT_THAT(greatest, Le(least)) << fmt::format("the greatest priority, where the least is {}", least);
  EXPECT_THAT(least, Ne(INT_MIN)) << "the least priority";
  EXPECT_THAT(greatest, Ne(INT_MAX)) << "the greatest priority";
}

TEST_P(Streams, WholeRangeWorks) {
  COVERS("PRIORITY-RANGE-ACCEPTED");
  const auto [least, greatest] = priority_range(backend);
  for (const int priority : {least, static_cast<int>((std::int64_t{least} + greatest) / 2), greatest}) {
    expect_priority_works(backend, priority);
  }
}

TEST_P(Streams, MinusOneWorks) {
  COVERS("PRIORITY-DEFAULT-ACCEPTED");
  expect_priority_works(backend, -1);
}

TEST_P(Streams, OutOfRangeWorks) {
  COVERS("PRIORITY-CLAMPED");
  for (const int priority : {-1000000, 1000000, INT32_MIN, INT32_MAX})
    expect_priority_works(backend, priority);
}

TEST_P(Streams, NullStreamIsDestroyed) {
  COVERS("STREAM-DESTROY-NULL");
  backend.destroy_stream(nullptr);
}

TEST_P(Streams, DestroyedStreamFinishes) {
  COVERS("STREAM-DESTROY-COMPLETES-WORK", .judges_order = true);
  const HostMemory target(backend);
  const DeviceMemory memory(backend);
  expect_ordered(backend, "a download on a destroyed stream, after a device synchronize", [&](Trial& trial) {
    const Bytes data = trial.fresh();
    memory.assign(data);
    Stream stream(backend);
    trial.hold(stream);
    stream.download(target, memory);
    trial.order([&] {
      trial.forget(stream);
      stream.destroy();
      backend.sync_device();
    });
    trial.expect(target.bytes(), data);
    trial.settle();
  });
}

TEST_P(Streams, StreamsComeAndGo) {
  COVERS("STREAMS-RECYCLED", .time_factor = 2);
  for (int round = 0; round < past(job().full ? 1 << 14 : 1 << 12); ++round) Stream(backend).destroy();
  expect_round_trip("after thousands of streams", Stream(backend));
}

TEST_P(Streams, ThousandsOfStreams) {
  COVERS("STREAMS-UNLIMITED", .time_factor = 2);
  constexpr std::size_t kCount = 2000;
  constexpr std::size_t kSurvivors = 8;
  auto streams = several<Stream>(backend, kCount);
  Random(job().seed).shuffle(streams);
  in_team([&](int thread) {
    backend.activate();
    for (std::size_t i = kSurvivors + thread; i < kCount; i += kTeamSize) streams[i].destroy();
  });
  backend.sync_device();
  for (std::size_t i = 0; i < kSurvivors; ++i) expect_round_trip("on a stream that was kept", streams[i], i);
}

TEST_P(Streams, NullStreamCopiesAndClears) {
  COVERS("NULL-STREAM-ON-DEVICE");
  const DeviceMemory from(backend, pattern(1));
  const DeviceMemory to(backend, pattern(2));
  backend.copy(to.data(), from.data(), kSmall, nullptr);
  backend.zero(to.data(), 64, 64, nullptr);
  backend.sync_device();
  EXPECT_THAT(backend.read(to), HasBytes(patched(pattern(1), 64, Bytes(64))))
      << "a copy and a memset on the NULL stream";
  in_team(only_on(1, [&] { backend.activate(), backend.zero(to.data(), 0, kSmall, nullptr); }));
  backend.sync_device();
  EXPECT_THAT(backend.read(to), HasBytes(Bytes(kSmall))) << "another thread's memset on the NULL stream";
}

TEST_P(Streams, NullStreamTransfers) {
  COVERS("NULL-STREAM-TRANSFERS");
  const DeviceMemory memory(backend, pattern(1));
  const HostMemory source(backend, pattern(2));
  const HostMemory target(backend, pattern(3));
  backend.upload(memory.data(), source.data(), kSmall, nullptr);
  backend.download(target.data(), memory.data(), kSmall, nullptr);
  backend.sync_device();
  EXPECT_THAT(target.bytes(), HasBytes(pattern(2))) << "an upload and a download on the NULL stream";
}

TEST_P(Streams, AsyncCallsReturnEarly) {
  COVERS("ASYNC-CALLS-DO-NOT-BLOCK", .time_factor = 2, .judges_order = true);
  const Stream busy(backend);
  if (blocking_of(backend, {[&](Filler& filler) { filler.hold_watched(busy); }, [] {}}) !=
      Blocking::returns_early) {
    FAIL() << "device copies and a download to pinned memory had finished on return, however long they were";
  }
  std::vector<Op> operations = {Op::record, Op::wait, Op::query};
  for (const Operation& row : all_operations()) {
    if (row.orders == Orders::behind_stream && row.offered_by(job().interface)) operations.push_back(row.op);
  }
  expect_bursts_do_not_block(backend, operations);
}

TEST_P(Streams, DestroyReturnsEarly) {
  COVERS("DESTROY-DOES-NOT-BLOCK");
  std::optional<Stream> stream;
  std::optional<Event> event;
  const auto prepare = [&](Filler& filler) {
    stream.emplace(backend);
    event.emplace(backend);
    filler.hold_watched(*stream);
    stream->record(*event);
    filler.forget(*stream);
  };
  expect_no_blocking(backend, "destroying a pending event", {prepare, [&] { event->destroy(); }});
  expect_no_blocking(backend, "destroying a busy stream", {prepare, [&] { stream->destroy(); }});
}

TEST_P(Streams, DeepQueueLosesNothing) {
  COVERS("STREAM-QUEUE-UNLIMITED", .judges_order = true);
  constexpr std::size_t kPiece = 64;
  constexpr std::size_t kSize = past(1024) * kPiece;
  const Stream stream(backend);
  for (const HostKind kind : kHostKinds) {
    Bytes expected = pattern(1, kSize);
    const HostMemory source(backend, expected, kind);
    const HostMemory target(backend, kSize, kind);
    const DeviceMemory first(backend, kSize);
    const DeviceMemory second(backend, kSize);
    const auto hold = [&](Filler& filler) {
      target.assign(pattern(2, kSize));
      first.assign(pattern(4, kSize));
      second.assign(pattern(6, kSize));
      filler.hold_watched(stream);
    };
    const auto queue_commands = [&] {
      for (std::size_t at = 0; at < kSize; at += kPiece) {
        stream.upload(first.part(at, kPiece), source.part(at, kPiece));
        stream.copy(second.part(at, kPiece), first.part(at, kPiece));
        const Byte value = job().interface == Interface::offload ? at / kPiece : 0;
        // One byte, so that the width of a backend's fill pattern plays no part.
        value == 0 ? stream.zero(second.part(at, 1))
                   : api().offloadMemsetAsync(second.data() + at, value, 1, stream.handle());
        expected[at] = value;
      }
      for (std::size_t at = 0; at < kSize; at += kPiece)
        stream.download(target.part(at, kPiece), second.part(at, kPiece));
    };
    const auto verify = [&] {
      EXPECT_THAT(target.bytes(), HasBytes(expected))
          << fmt::format("{} commands with {} memory and no wait", 4 * kSize / kPiece, name_of(kind));
    };
    verify_while_busy(backend, {hold, queue_commands, verify});
  }
}

TEST_P(Streams, WaitingThreadSleeps) {
  COVERS("WAIT-SPARES-CPU");
  if (job().on_mock) not_applicable("waiting takes no real time on the mock");
  const Stream stream(backend);
  Filler filler(backend);
  for (bool longer = true; longer;) {
    filler.hold(stream);
    const double cpu_before = thread_cpu_seconds();
    const double queued_before = thread_queued_seconds();
    const Stopwatch stopwatch;
    filler.settle();
    // A thread that spins on a busy machine gets little of a core, but never sleeps.
    const double elapsed = stopwatch.seconds() - (thread_queued_seconds() - queued_before);
    const double share = (thread_cpu_seconds() - cpu_before) / elapsed;
    if (elapsed > 0.005) {
      add_note(fmt::format("the waiting thread used {:.0f}% of a core", 100 * share));
      EXPECT_THAT(share, Lt(0.5)) << "the share of a core";
      return;
    }
    longer = filler.lengthen(0, 2);
  }
  not_applicable("no wait was long enough to measure");
}

}  // namespace accord::check
