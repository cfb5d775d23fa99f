// Freeing memory that is in use, and getting it back.
#include "checks/common.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

// Pools treat small and large blocks differently.
constexpr std::array kFreedSizes = {kSmall, 4 * MiB};

Bytes contents_of(const DeviceMemory& block) { return read(block); }
Bytes contents_of(const HostMemory& block) { return block.bytes(); }

// Frees a block while a held command uses it, and fills its successors. A control fills the block itself, as
// its next owner would.
template <class Memory>
class FreedInUse {
 public:
  using Command = std::function<void(const Stream&, const Memory& block)>;

  // DBM's streams and its memory come from different threads.
  FreedInUse(std::size_t size, int thread_of_stream) : size_(size) {
    in_team(only_on(thread_of_stream, [&] { runtime().activate(), held_ = Stream(); }));
  }

  // `result` gives what the command has read.
  void as_source(const std::string& name, const Command& command, const std::function<Bytes()>& result) {
    ordering_.expect_ordered(describe(name, "source"), [&](Trial& trial) {
      const Bytes data = trial.fresh(size_);
      const std::vector<Memory> blocks = run(trial, command, data, trial.fresh(size_));
      trial.expect(result(), data);
    });
  }

  void as_target(const std::string& name, const Command& command) {
    ordering_.expect_ordered(describe(name, "target"), [&](Trial& trial) {
      const Bytes data = trial.fresh(size_);
      for (const Memory& block : run(trial, command, data, data))
        trial.expect(contents_of(block), data, "new memory");
    });
  }

 private:
  std::string describe(const std::string& name, const char* role) const {
    return fmt::format("{} of {} whose {} was freed meanwhile", name, support::format_bytes(size_), role);
  }

  std::vector<Memory> run(Trial& trial, const Command& command, const Bytes& before, const Bytes& after) {
    std::vector<Memory> blocks;
    blocks.emplace_back(before);
    staged_.assign(after);
    trial.hold(held_);
    command(held_, blocks.front());
    trial.order([&] { replace_by_successors(blocks); });
    for (const Memory& block : blocks) {
      if constexpr (std::is_same_v<Memory, HostMemory>) {
        block.assign(after);
      } else {
        writer_.upload(block, staged_);
      }
    }
    writer_.sync();
    held_.sync();
    return blocks;
  }

  std::size_t size_;
  HostMemory staged_{size_};
  Ordering ordering_{2};
  Stream held_;
  Stream writer_;
};

}  // namespace

CHECK(FreedMemoryStaysWithItsWork, "FREE-WAITS-FOR-WORK", .time_factor = 2) {
  for (const std::size_t size : kFreedSizes) {
    const HostMemory host(size);
    const DeviceMemory device(size);
    FreedInUse<DeviceMemory> freed(size, size == kSmall ? 0 : 1);
    freed.as_source(
        "a download", [&](auto& on, auto& block) { on.download(host, block); }, [&] { return host.bytes(); });
    freed.as_source(
        "a device copy", [&](auto& on, auto& block) { on.copy(device, block); },
        [&] { return read(device); });
    const Stream idle;
    const HostMemory other(size);
    const auto download_twice = [&](auto& on, auto& block) {
      on.download(host, block), idle.download(other, block), idle.sync();
    };
    freed.as_source("the slower of two downloads", download_twice, [&] { return host.bytes(); });
    host.assign(Bytes(size));
    write(device, host.bytes());
    freed.as_target("an upload", [&](auto& on, auto& block) { on.upload(block, host); });
    freed.as_target("a device copy", [&](auto& on, auto& block) { on.copy(block, device); });
    freed.as_target("a memset", [&](auto& on, auto& block) { on.zero(block); });
  }
}

CHECK(FreedPinnedMemoryStaysWithItsWork, "PINNED-FREE-WAITS-FOR-WORK", .time_factor = 2) {
  for (const std::size_t size : kFreedSizes) {
    const DeviceMemory device{Bytes(size)};
    FreedInUse<HostMemory> freed(size, size == kSmall ? 0 : 1);
    freed.as_target("a download", [&](auto& on, auto& block) { on.download(block, device); });
    freed.as_source(
        "an upload", [&](auto& on, auto& block) { on.upload(device, block); }, [&] { return read(device); });
  }
}

CHECK(MemoryComesAndGoes, "FREE-RETURNS-MEMORY", .time_factor = 2) {
  for (int round = 0; round < (job().full ? 25000 : 5000); ++round) DeviceMemory(64 + round % 1000).destroy();
  const std::size_t total = runtime().memory_info().value_or(MemoryInfo{0, 256 * GiB}).total;
  const std::size_t size = std::min(total / 16, 512 * MiB);
  const Stream stream;
  // CP2K's pool hands a block to whichever thread asks next.
  for (const int freeing_thread : {0, 1}) {
    for (std::size_t sum = 0; sum <= total + size; sum += size) {
      DeviceMemory memory(size);
      stream.zero(memory.part(0, 64));
      stream.sync();
      in_team(only_on(freeing_thread, [&] { runtime().activate(), memory.destroy(); }));
    }
  }
  expect_round_trip("after allocating and freeing more than the device has", stream);
}

}  // namespace accord::check
