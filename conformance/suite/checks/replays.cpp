// The call sequences of DBCSR and DBM. Where they launch a kernel, a device copy logs what it would have
// read.
#include "checks/common.hpp"

namespace accord::check {
namespace {

constexpr int kTicks = 4;

// Device memory with one slot for each launch, and the bytes that each slot should end up with.
class LaunchLog {
 public:
  LaunchLog(Backend& backend, std::size_t slots)
      : memory_(backend, Bytes(slots * kSmall)), expected_(slots * kSmall) {}

  void launch(const Stream& stream, std::size_t slot, DeviceSpan input, const Bytes& should_read) {
    stream.copy(memory_.part(slot * kSmall, kSmall), input);
    std::copy(should_read.begin(), should_read.end(), expected_.begin() + slot * kSmall);
  }
  void check(Trial& trial) const { trial.expect(memory_.bytes(), expected_, "what the launches read"); }

 private:
  DeviceMemory memory_;
  Bytes expected_;
};

struct StackBuffer {
  explicit StackBuffer(Backend& backend)
      : host(backend), device(backend), ready(backend), calculated(backend) {}

  HostMemory host;
  DeviceMemory device;
  Event ready;
  Event calculated;
};

// One shard of DBM's result, which grows by one block with every batch.
struct Shard {
  explicit Shard(Backend& backend) : stream(backend), event(backend), batch(backend) {}

  Stream stream;
  Event event;
  HostMemory batch;
  std::optional<DeviceMemory> data;
  std::size_t size = 0;
};

void process_batch(Backend& backend, Trial& trial, Shard& shard, DeviceSpan task_slot, const Bytes& tasks) {
  shard.batch.assign(tasks);
  shard.stream.upload(task_slot, shard.batch);
  const std::size_t promised = shard.size + 2 * kSmall;
  std::optional<DeviceMemory> old_data;
  if (!shard.data || promised > shard.data->size()) {
    old_data = std::exchange(shard.data, DeviceMemory(backend, promised + promised / 2));
    shard.stream.copy(*shard.data, {old_data ? old_data->data() : nullptr, shard.size});
  }
  shard.stream.record(shard.event);
  shard.stream.zero(shard.data->part(shard.size, promised - shard.size));
  shard.stream.copy(shard.data->part(shard.size, kSmall), task_slot);
  shard.size = promised;
  EXPECT_THAT(backend.api().offloadGetLastError(), Eq(0)) << "offloadGetLastError after a launch";
  trial.order([&] { shard.event.sync(); });
  // The control must not wait in the free either.
  if (trial.control() && old_data) old_data->abandon();
}

}  // namespace

using Replays = CheckTest;
CHECKS_OF(Replays);

TEST_P(Replays, DbcsrPanelExchange) {
  COVERS("REPLAY-DBCSR-PANELS", .judges_order = true);
  const auto panels = several<DeviceMemory>(backend, 2);
  const auto sources = several<HostMemory>(backend, kTicks);
  const auto upload_streams = several<Stream>(backend, 2);
  const auto thread_streams = several<Stream>(backend, kTeamSize);
  expect_ordered(backend, "four steps of panels", [&](Trial& trial) {
    LaunchLog log(backend, kTicks * kTeamSize);
    for (const HostMemory& source : sources) source.assign(trial.fresh());
    const auto upload = [&](int tick) {
      trial.hold(upload_streams[tick % 2]);
      upload_streams[tick % 2].upload(panels[tick % 2], sources[tick]);
    };
    upload(0);
    for (int tick = 0; tick < kTicks; ++tick) {
      trial.order([&] { backend.sync_device(); });
      if (tick + 1 < kTicks) upload(tick + 1);
      in_team([&](int thread) {
        backend.activate();
        log.launch(thread_streams[thread], tick * kTeamSize + thread, panels[tick % 2],
                   sources[tick].bytes());
      });
    }
    for (const Stream& stream : thread_streams) stream.sync();
    log.check(trial);
  });
}

TEST_P(Replays, DbcsrStackBuffers) {
  COVERS("REPLAY-DBCSR-STACKS", .judges_order = true);
  constexpr int kBuffers = 8;
  constexpr int kStacks = 3 * kBuffers;
  std::array<std::vector<StackBuffer>, kTeamSize> buffers;
  for (std::vector<StackBuffer>& own : buffers) own = several<StackBuffer>(backend, kBuffers);
  const auto streams = several<Stream>(backend, kTeamSize);
  expect_ordered(backend, "24 stacks through each thread's eight buffers", [&](Trial& trial) {
    LaunchLog log(backend, kTeamSize * kStacks);
    const Bytes stacks = trial.fresh(kTeamSize * kStacks * kSmall);
    trial.hold(streams[0]);
    trial.order([] {});
    in_team([&](int thread) {
      for (int stack = 0, next = 0; stack < kStacks; ++stack, ++next) {
        backend.activate();
        while (!trial.control() && !buffers[thread][next % kBuffers].calculated.done()) ++next;
        const StackBuffer& buffer = buffers[thread][next % kBuffers];
        const std::size_t slot = thread * kStacks + stack;
        buffer.host.assign(slice(stacks, slot * kSmall, kSmall));
        streams[thread].upload(buffer.device, buffer.host);
        streams[thread].record(buffer.ready);
        streams[thread].wait(buffer.ready);
        log.launch(streams[thread], slot, buffer.device, slice(stacks, slot * kSmall, kSmall));
        streams[thread].record(buffer.calculated);
      }
      streams[thread].sync();
    });
    log.check(trial);
  });
}

TEST_P(Replays, DbmPackUpload) {
  COVERS("REPLAY-DBM-PACKS", .judges_order = true);
  const DeviceMemory pack(backend);
  const auto sources = several<HostMemory>(backend, kTicks);
  const Stream main_stream(backend);
  const auto shards = several<Stream>(backend, kTeamSize);
  const Event event(backend);
  Ordering ordering(backend);
  // A slow shard tests the waits before the upload, and a slow upload the waits after it.
  for (const Stream* slow : {&shards.front(), &main_stream}) {
    ordering.expect_ordered(
        slow == &main_stream ? "four steps with a slow upload" : "four steps with a slow shard",
        [&](Trial& trial) {
          LaunchLog log(backend, kTicks * kTeamSize);
          for (const HostMemory& source : sources) source.assign(trial.fresh());
          for (int tick = 0; tick < kTicks; ++tick) {
            for (const Stream& shard : shards) {
              shard.record(event);
              trial.order([&] { main_stream.wait(event); });
            }
            main_stream.record(event);
            if (slow == &main_stream && tick == 1) trial.hold(main_stream);
            main_stream.upload(pack, sources[tick]);
            main_stream.record(event);
            for (const Stream& shard : shards) trial.order([&] { shard.wait(event); });
            if (slow != &main_stream && tick == 1) trial.hold(*slow);
            in_team([&](int i) { log.launch(shards[i], tick * kTeamSize + i, pack, sources[tick].bytes()); });
          }
          for (std::size_t i = shards.size(); i-- > 0;) shards[i].sync();
          log.check(trial);
        });
  }
}

TEST_P(Replays, DbmBatchLoop) {
  COVERS("REPLAY-DBM-BATCHES", .judges_order = true);
  constexpr int kBatches = 6;
  const DeviceMemory task_slots(backend, kTeamSize * kBatchBufferSize);
  const auto results = several<HostMemory>(backend, kTeamSize, 2 * kBatches * kSmall);
  expect_ordered(backend, "six batches on each of four shards", [&](Trial& trial) {
    auto shards = several<Shard>(backend, kTeamSize);
    const Bytes tasks = trial.fresh(kTeamSize * kBatches * kSmall);
    std::array<Bytes, kTeamSize> expected;
    trial.hold(shards[0].stream);
    trial.order([] {});
    in_team([&](int i) {
      backend.activate();
      for (int batch = 0; batch < kBatches; ++batch) {
        const Bytes block = slice(tasks, (i * kBatches + batch) * kSmall, kSmall);
        process_batch(backend, trial, shards[i], task_slots.part(i * kBatchBufferSize, kSmall), block);
        expected[i].insert(expected[i].end(), block.begin(), block.end());
        expected[i].resize(shards[i].size);
      }
      shards[i].stream.download(results[i], shards[i].data->part(0, shards[i].size));
      shards[i].stream.sync();
    });
    trial.settle();
    for (Shard& shard : shards) {
      shard.stream.destroy();
      shard.event.destroy();
    }
    for (int i = 0; i < kTeamSize; ++i)
      trial.expect(results[i].bytes(), expected[i], fmt::format("shard {}", i));
  });
}

}  // namespace accord::check
