#include <sys/mman.h>

#include <chrono>
#include <climits>
#include <ctime>
#include <fstream>
#include <set>

#include "checks/common.hpp"

namespace accord::check {
namespace {

Stream named_stream(const char* name, int priority = -1) {
  void* handle = nullptr;
  api().c_dbcsr_acc_stream_create.must(&handle, name, priority);
  return Stream(handle);
}

void expect_priority_works(int priority) {
  expect_round_trip(fmt::format("on a stream of priority {}", priority), named_stream("stream", priority));
}

// Least and greatest.
std::pair<int, int> priority_range() {
  std::pair<int, int> range = {INT_MIN, INT_MAX};
  api().c_dbcsr_acc_stream_priority_range.must(&range.first, &range.second);
  return range;
}

double thread_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// A clock that stands while this thread waits for a core, or a spinning thread would look asleep on a busy
// machine.
double seconds_running_or_asleep() {
  double running_ns = 0;
  double waiting_for_a_core_ns = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running_ns >> waiting_for_a_core_ns;
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count() -
         1e-9 * waiting_for_a_core_ns;
}

}  // namespace

CHECK(StreamsAreDistinct, "STREAM-HANDLES-DISTINCT") {
  const std::vector<Stream> streams(66);
  std::set<void*> handles;
  for (const Stream& stream : streams) {
    if (expect("a new stream", stream.handle(), NotNull())) handles.insert(stream.handle());
  }
  expect("distinct handles among 66 live streams", handles.size(), Eq(streams.size()));
}

CHECK(AnyNameWillDo, "STREAM-NAME-OPTIONAL") {
  const std::string long_name(5000, 'n');
  for (const char* name : {static_cast<const char*>(nullptr), "", "MemCpy (odd ticks)", "Calc stream   1",
                           "100%s%s%s%n", long_name.c_str()}) {
    expect_round_trip(fmt::format("on a stream named {:.20}", name != nullptr ? name : "NULL"),
                      named_stream(name));
  }
}

CHECK(NameIsNotReadLater, "STREAM-NAME-NOT-KEPT") {
  auto* page =
      static_cast<char*>(mmap(nullptr, kSmall, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (page == MAP_FAILED) blocked("the host has no room for a page");
  fmt::format_to(page, "Calc stream   1");
  Stream stream = named_stream(page);
  // The page stays reserved, so any later read of the name is a crash.
  mprotect(page, kSmall, PROT_NONE);
  expect_round_trip("after the name went away", stream);
  stream.record(Event());
  runtime().sync_device();
  stream.destroy();
}

CHECK(GreatestIsNotLarger, "PRIORITY-RANGE-ORDERED") {
  const auto [least, greatest] = priority_range();
  expect(fmt::format("the greatest priority, where the least is {}", least), greatest, Le(least));
  expect("the least priority", least, Ne(INT_MIN));
  expect("the greatest priority", greatest, Ne(INT_MAX));
}

CHECK(WholeRangeWorks, "PRIORITY-RANGE-ACCEPTED") {
  const auto [least, greatest] = priority_range();
  for (const int priority : {least, static_cast<int>((std::int64_t{least} + greatest) / 2), greatest}) {
    expect_priority_works(priority);
  }
}

CHECK(MinusOneWorks, "PRIORITY-DEFAULT-ACCEPTED") { expect_priority_works(-1); }

CHECK(OutOfRangeWorks, "PRIORITY-CLAMPED") {
  for (const int priority : {-1000000, 1000000}) expect_priority_works(priority);
}

CHECK(NullStreamIsDestroyed, "STREAM-DESTROY-NULL") { runtime().destroy_stream(nullptr); }

CHECK(DestroyedStreamFinishes, "STREAM-DESTROY-COMPLETES-WORK") {
  const HostMemory target;
  const DeviceMemory memory;
  expect_ordered("a download on a destroyed stream, after a device synchronize", [&](Trial& trial) {
    const Bytes data = trial.fresh();
    write(memory, data);
    Stream stream;
    trial.hold(stream);
    stream.download(target, memory);
    trial.order([&] {
      trial.filler().forget(stream);
      stream.destroy();
      runtime().sync_device();
    });
    trial.expect(target.bytes(), data);
    trial.filler().settle();
  });
}

CHECK(StreamsComeAndGo, "STREAMS-RECYCLED", .time_factor = 2) {
  for (int round = 0; round < (job().full ? 20000 : 4500); ++round) Stream().destroy();
  expect_round_trip("after thousands of streams", Stream());
}

CHECK(ThousandsOfStreams, "STREAMS-UNLIMITED", .time_factor = 2) {
  constexpr std::size_t kCount = 2000;
  constexpr std::size_t kSurvivors = 8;
  std::vector<Stream> streams(kCount);
  Random(job().seed).shuffle(streams);
  in_team([&](int thread) {
    runtime().activate();
    for (std::size_t i = kSurvivors + thread; i < kCount; i += kTeamSize) streams[i].destroy();
  });
  runtime().sync_device();
  for (std::size_t i = 0; i < kSurvivors; ++i) expect_round_trip("on a stream that was kept", streams[i], i);
}

CHECK(NullStreamCopiesAndClears, "NULL-STREAM-ON-DEVICE") {
  const DeviceMemory from(pattern(1));
  const DeviceMemory to(pattern(2));
  runtime().copy(to.data(), from.data(), kSmall, nullptr);
  runtime().zero(to.data(), 64, 64, nullptr);
  runtime().sync_device();
  expect("a copy and a memset on the NULL stream", read(to), HasBytes(patched(pattern(1), 64, Bytes(64))));
}

CHECK(NullStreamTransfers, "NULL-STREAM-TRANSFERS") {
  const DeviceMemory memory(pattern(1));
  const HostMemory source(pattern(2));
  const HostMemory target(pattern(3));
  runtime().upload(memory.data(), source.data(), kSmall, nullptr);
  runtime().download(target.data(), memory.data(), kSmall, nullptr);
  runtime().sync_device();
  expect("an upload and a download on the NULL stream", target.bytes(), HasBytes(pattern(2)));
}

CHECK(AsyncCallsReturnEarly, "ASYNC-CALLS-DO-NOT-BLOCK") {
  const DeviceMemory first(pattern(1));
  const DeviceMemory second;
  const HostMemory pinned(pattern(2));
  const Event event;
  const Stream busy;
  const Stream other;
  const auto hold = [&](Filler& filler) { filler.hold_watched(busy); };
  const auto hold_and_record = [&](Filler& filler) {
    hold(filler);
    busy.record(event);
  };
  if (blocking_of(hold, [] {}) != Blocking::returns_early) {
    return fail(
        "device copies and a download to pinned memory had finished on return, however long they were");
  }
  const CallNames& names = runtime().names();
  expect_no_blocking(names.upload, hold, [&] { busy.upload(first, pinned); });
  expect_no_blocking(names.zero, hold, [&] { busy.zero(second); });
  const DeviceMemory large(8 * MiB);
  const HostMemory large_pinned(large.size());
  expect_no_blocking(fmt::format("{} of 8 MiB", names.upload), hold,
                     [&] { busy.upload(large, large_pinned); });
  expect_no_blocking(fmt::format("{} of 8 MiB", names.download), hold,
                     [&] { busy.download(large_pinned, large); });
  expect_no_blocking("copies and a memset of 7 bytes", hold, [&] {
    busy.upload(first.part(0, 7), pinned.part(0, 7));
    busy.copy(second.part(0, 7), first.part(0, 7));
    busy.zero(first.part(0, 7));
    busy.download(pinned.part(0, 7), second.part(0, 7));
  });
  expect_no_blocking("recording a pending event again", hold_and_record, [&] { busy.record(event); });
  expect_no_blocking("recording an event", hold, [&] { busy.record(event); });
  expect_no_blocking("a stream wait", hold_and_record, [&] { other.wait(event); });
  expect_no_blocking(names.query, hold_and_record, [&] { event.done(); });
}

CHECK(DestroyReturnsEarly, "DESTROY-DOES-NOT-BLOCK") {
  std::optional<Stream> stream;
  std::optional<Event> event;
  const auto prepare = [&](Filler& filler) {
    stream.emplace();
    event.emplace();
    filler.hold_watched(*stream);
    stream->record(*event);
    filler.forget(*stream);
  };
  expect_no_blocking("destroying a pending event", prepare, [&] { event->destroy(); });
  expect_no_blocking("destroying a busy stream", prepare, [&] { stream->destroy(); });
}

CHECK(DeepQueueLosesNothing, "STREAM-QUEUE-UNLIMITED") {
  constexpr std::size_t kPiece = 64;
  constexpr std::size_t kSize = 1100 * kPiece;
  const Stream stream;
  Filler filler;
  filler.lengthen_to(16 * MiB);
  for (const HostKind kind : kHostKinds) {
    Bytes expected = pattern(1, kSize);
    const HostMemory source(expected, kind);
    const HostMemory target(pattern(2, kSize), kind);
    const DeviceMemory first(pattern(4, kSize));
    const DeviceMemory second(pattern(6, kSize));
    filler.hold(stream);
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
    filler.settle();
    expect(fmt::format("4,400 commands with {} memory and no wait", name_of(kind)), target.bytes(),
           HasBytes(expected));
  }
}

CHECK(WaitingThreadSleeps, "WAIT-SPARES-CPU") {
  if (job().on_mock) not_applicable("waiting takes no real time on the mock");
  const Stream stream;
  Filler filler;
  for (bool longer = true; longer;) {
    filler.hold(stream);
    const double cpu_before = thread_cpu_seconds();
    const double begin = seconds_running_or_asleep();
    filler.settle();
    const double elapsed = seconds_running_or_asleep() - begin;
    const double share = (thread_cpu_seconds() - cpu_before) / elapsed;
    if (elapsed > 0.005) {
      note(fmt::format("the waiting thread used {:.0f}% of a core", 100 * share));
      expect("the share of a core", share, Lt(0.5));
      return;
    }
    longer = filler.lengthen(0);
  }
  not_applicable("no wait was long enough to measure");
}

}  // namespace accord::check
