#include <deque>
#include <set>

#include "checks/common.hpp"

namespace accord::check {
namespace {

// Long enough for threads to overlap in the backend even when they outnumber the cores.
constexpr int kThreadRounds = 200;

void drive_own_objects(Backend& backend, int thread) {
  backend.activate();
  const DeviceMemory first(backend);
  const DeviceMemory second(backend);
  const HostMemory source(backend);
  const HostMemory target(backend);
  const Stream stream(backend);
  const Event event(backend);
  for (int round = 0; round < kThreadRounds; ++round) {
    const Bytes data = pattern(thread * kThreadRounds + round);
    source.assign(data);
    stream.upload(first, source);
    stream.copy(second, first);
    stream.download(target, second);
    stream.record(event);
    event.sync();
    stream.sync();
    EXPECT_THAT(target.bytes(), HasBytes(data)) << fmt::format("thread {}, round {}", thread, round);
  }
}

struct Handles {
  explicit Handles(Backend& backend) : stream(backend), event(backend), device(backend), pinned(backend) {}

  Stream stream;
  Event event;
  DeviceMemory device;
  HostMemory pinned;

  void destroy() {
    for (Owned* object : std::initializer_list<Owned*>{&stream, &event, &device, &pinned}) object->destroy();
  }

  void exercise(const std::string& what, int thread) const {
    pinned.assign(pattern(thread));
    stream.upload(device, pinned);
    stream.zero(device.part(0, 64));
    stream.download(pinned, device);
    stream.record(event);
    event.sync();
    stream.sync();
    EXPECT_THAT(pinned.bytes(), HasBytes(patched(pattern(thread), 0, Bytes(64)))) << what;
  }
};

}  // namespace

using Threads = CheckTest;
CHECKS_OF(Threads);

TEST_P(Threads, TeamWorksSideBySide) {
  COVERS("THREADS-WORK-SIDE-BY-SIDE");
  in_team([&](int thread) { drive_own_objects(backend, thread); });
}

TEST_P(Threads, PlainThreadsWorkSideBySide) {
  COVERS("THREADS-OUTSIDE-OPENMP");
  in_plain_threads(2 * kTeamSize, [&](int thread) { drive_own_objects(backend, thread); });
}

TEST_P(Threads, TeamCreatesAtOnce) {
  COVERS("THREADS-CREATE-AT-ONCE");
  constexpr std::size_t kKept = 16;
  std::array<std::deque<Handles>, kTeamSize> held;
  in_team([&](int thread) {
    backend.activate();
    for (std::size_t round = 0; round < 4 * kKept; ++round) {
      held[thread].emplace_back(backend);
      if (round % 4 == 0) continue;
      held[thread].front().destroy();
      held[thread].pop_front();
    }
  });

  std::array<std::set<void*>, 4> distinct;
  for (const std::deque<Handles>& list : held) {
    for (const Handles& handles : list) {
      distinct[0].insert(handles.stream.handle());
      distinct[1].insert(handles.event.handle());
      distinct[2].insert(handles.device.handle());
      distinct[3].insert(handles.pinned.handle());
    }
  }
  const std::array kinds = {"streams", "events", "device allocations", "pinned allocations"};
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    EXPECT_THAT(distinct[i].size(), Eq(kKept * kTeamSize)) << fmt::format("distinct live {}", kinds[i]);
  }
  in_team([&](int thread) {
    for (const Handles& handles : held[thread]) handles.exercise("objects made during the rush", thread);
  });
}

TEST_P(Threads, TeamAllocatesDuringWork) {
  COVERS("THREADS-ALLOCATE-DURING-WORK", .cold = true, .time_factor = 2);
  constexpr int kThreads = 8;
  constexpr std::size_t kBuffers = 4;
  const auto set_up_buffers = [&](int thread) {
    backend.activate();
    std::deque<DeviceMemory> device;
    std::deque<HostMemory> pinned;
    const Stream stream(backend);
    // The sizes differ, so that a backend's pool has to go to its driver.
    const auto data = [&](std::size_t i) { return pattern(thread + i, (1 + thread) * (kSmall << i)); };
    for (std::size_t i = 0; i < kBuffers; ++i) {
      const HostMemory& host = pinned.emplace_back(backend, data(i));
      stream.upload(device.emplace_back(backend, host.size()), host);
      stream.copy(device.emplace_back(backend, host.size()), device[2 * i]);
      stream.download(pinned.emplace_back(backend, host.size()), device.back());
    }
    stream.sync();
    for (std::size_t i = 0; i < kBuffers; ++i)
      EXPECT_THAT(pinned[2 * i + 1].bytes(), HasBytes(data(i)))
          << fmt::format("buffer {} of thread {}", i, thread);
  };
  for (int life = 0; life < (job().full ? 10 : 2); ++life) {
    backend.start(kThreads);
    backend.setup_stream();
    for (int round = 0; round < 10; ++round) in_team({set_up_buffers}, kThreads);
    backend.stop(kThreads);
  }
}

TEST_P(Threads, LargeTeamWorks) {
  COVERS("THREADS-UNLIMITED", .cold = true, .time_factor = 2);
  // More than the 128 cores of a large node.
  constexpr int kThreads = 130;
  backend.start(kThreads);
  std::vector<std::optional<Handles>> handles(kThreads);
  in_team({[&](int thread) { backend.activate(), handles[thread].emplace(backend); },
           [&](int thread) { handles[thread]->exercise(fmt::format("thread {} of 130", thread), thread); }},
          kThreads);
}

TEST_P(Threads, TeamSharesAStream) {
  COVERS("THREADS-SHARE-A-STREAM");
  constexpr std::size_t kPiece = 256;
  constexpr std::size_t kShare = kThreadRounds * kPiece;
  const Bytes data = pattern(1, kTeamSize * kShare);
  const DeviceMemory device(backend, pattern(2, data.size()));
  const HostMemory source(backend, data);
  const HostMemory target(backend, pattern(4, data.size()));
  const Stream stream(backend);

  in_team([&](int thread) {
    backend.activate();
    for (std::size_t at = thread * kShare; at < (thread + 1) * kShare; at += kPiece) {
      stream.upload(device.part(at, kPiece), source.part(at, kPiece));
      backend.zero(device.data(), at, 8, stream.handle());
      stream.download(target.part(at, kPiece), device.part(at, kPiece));
    }
    stream.sync();
  });

  Bytes expected = data;
  for (std::size_t at = 0; at < data.size(); at += kPiece) std::fill_n(&expected[at], 8, 0);
  EXPECT_THAT(target.bytes(), HasBytes(expected))
      << "slices that four threads uploaded, cleared and downloaded";
}

TEST_P(Threads, HandlesMoveBetweenThreads) {
  COVERS("THREADS-HAND-OVER-HANDLES");
  std::array<std::optional<Handles>, kTeamSize> handles;
  in_team(
      {[&](int) { backend.activate(); }, [&](int thread) { handles[thread].emplace(backend); },
       [&](int thread) { handles[(thread + 1) % kTeamSize]->exercise("another thread's objects", thread); },
       [&](int thread) { handles[(thread + 2) % kTeamSize]->destroy(); }});
  expect_round_trip("after other threads destroyed the objects", Stream(backend));
}

TEST_P(Threads, WorkersNeverActivate) {
  COVERS("THREADS-NEED-NO-ACTIVATION");
  const auto handles = several<Handles>(backend, kTeamSize);
  in_team([&](int thread) { handles[thread].exercise("on a thread that never activated", thread); });
}

}  // namespace accord::check
