// Freeing memory that is in use, and getting it back.
#include "checks/common.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

// Pools treat small allocations differently from those of a huge page and more.
constexpr std::array kFreedSizes = {kSmall, 2 * kMiB};

// Frees an allocation while a held command uses it, and fills its successors. A control fills the allocation
// itself, as its next owner would.
template <class Memory>
class FreedInUse {
 public:
  using Use = std::function<void(const Stream&, const Memory& allocation)>;

  // DBM's streams and its memory come from different threads.
  FreedInUse(Backend& backend, std::size_t size, int thread_of_stream) : backend_(backend), size_(size) {
    in_team(only_on(thread_of_stream, [&] { backend_.activate(), held_ = Stream(backend_); }));
    // A free that waits for the wrong streams still gives up its core, which the control does not.
    ordering_.use_long_filler();
  }

  // `result` gives what the command has read.
  void as_source(const std::string& name, const Use& use, const std::function<Bytes()>& result) {
    ordering_.expect_ordered(describe(name, "source"), [&](Trial& trial) {
      const Bytes data = trial.fresh(size_);
      const std::vector<Memory> allocations = run(trial, use, data, trial.fresh(size_));
      trial.expect(result(), data);
    });
  }

  // The same with a later reader on an idle stream, which a backend must not take for the only one.
  void as_source_of_two(const Use& held_use, const Use& idle_use, const std::function<Bytes()>& result) {
    const Stream idle(backend_);
    const auto scenario = [&](bool idle_has_finished) {
      return [&, idle_has_finished](Trial& trial) {
        const auto use = [&](const Stream& held, const Memory& allocation) {
          held_use(held, allocation);
          idle_use(idle, allocation);
          if (idle_has_finished) idle.sync();
        };
        const Bytes data = trial.fresh(size_);
        const std::vector<Memory> allocations = run(trial, use, data, trial.fresh(size_));
        idle.sync();
        trial.expect(result(), data);
      };
    };
    ordering_.expect_ordered(describe("the slower of two downloads", "source"), scenario(false));
    // Intel's CPU runtime mostly finishes the held stream before it serves a wait for the other.
    Ordering(backend_).try_behind_filler(describe("the unfinished one of two downloads", "source"),
                                         scenario(true));
  }

  void as_target(const std::string& name, const Use& use) {
    ordering_.expect_ordered(describe(name, "target"), [&](Trial& trial) {
      const Bytes data = trial.fresh(size_);
      for (const Memory& allocation : run(trial, use, data, data))
        trial.expect(allocation.bytes(), data, "new memory");
    });
  }

 private:
  std::string describe(const std::string& name, const char* role) const {
    return fmt::format("{} of {} whose {} was freed meanwhile", name, support::format_bytes(size_), role);
  }

  std::vector<Memory> run(Trial& trial, const Use& use, const Bytes& before, const Bytes& after) {
    std::vector<Memory> allocations;
    allocations.emplace_back(backend_, before);
    staged_.assign(after);
    trial.hold(held_);
    use(held_, allocations.front());
    trial.order([&] { replace_by_successors(allocations); });
    for (const Memory& allocation : allocations) {
      if constexpr (std::is_same_v<Memory, HostMemory>) {
        allocation.assign(after);
      } else {
        writer_.upload(allocation, staged_);
      }
    }
    writer_.sync();
    held_.sync();
    return allocations;
  }

  Backend& backend_;
  std::size_t size_;
  HostMemory staged_{backend_, size_};
  Ordering ordering_{backend_};
  Stream held_{backend_};
  Stream writer_{backend_};
};

}  // namespace

using Freeing = CheckTest;
CHECKS_OF(Freeing);

TEST_P(Freeing, FreedMemoryStaysWithItsWork) {
  COVERS("FREE-WAITS-FOR-WORK", .time_factor = 2, .judges_order = true);
  for (const std::size_t size : kFreedSizes) {
    const HostMemory host(backend, size);
    const DeviceMemory device(backend, size);
    FreedInUse<DeviceMemory> freed(backend, size, size == kSmall ? 0 : 1);
    freed.as_source(
        "a download", [&](auto& on, auto& allocation) { on.download(host, allocation); },
        [&] { return host.bytes(); });
    freed.as_source(
        "a device copy", [&](auto& on, auto& allocation) { on.copy(device, allocation); },
        [&] { return device.bytes(); });
    const HostMemory other(backend, size);
    freed.as_source_of_two([&](auto& on, auto& allocation) { on.download(host, allocation); },
                           [&](auto& on, auto& allocation) { on.download(other, allocation); },
                           [&] { return host.bytes(); });
    host.assign(Bytes(size));
    device.assign(host.bytes());
    freed.as_target("an upload", [&](auto& on, auto& allocation) { on.upload(allocation, host); });
    freed.as_target("a device copy", [&](auto& on, auto& allocation) { on.copy(allocation, device); });
    freed.as_target("a memset", [&](auto& on, auto& allocation) { on.zero(allocation); });
  }
}

TEST_P(Freeing, FreedPinnedMemoryStaysWithItsWork) {
  COVERS("PINNED-FREE-WAITS-FOR-WORK", .time_factor = 2, .judges_order = true);
  for (const std::size_t size : kFreedSizes) {
    const DeviceMemory device{backend, Bytes(size)};
    FreedInUse<HostMemory> freed(backend, size, size == kSmall ? 0 : 1);
    freed.as_target("a download", [&](auto& on, auto& allocation) { on.download(allocation, device); });
    freed.as_source(
        "an upload", [&](auto& on, auto& allocation) { on.upload(device, allocation); },
        [&] { return device.bytes(); });
  }
}

TEST_P(Freeing, MemoryComesAndGoes) {
  COVERS("FREE-RETURNS-MEMORY", .time_factor = 2);
  for (int round = 0; round < past(job().full ? 1 << 15 : 1 << 12); ++round)
    DeviceMemory(backend, 64 + round % 1000).destroy();
  const std::size_t total = backend.memory_info().value_or(MemoryInfo{0, 256 * kGiB}).total;
  const std::size_t size = std::min(total / 16, 512 * kMiB);
  // Just past a huge page, a count that rounds one way only loses the most.
  const Stopwatch stopwatch;
  for (std::size_t lost = 0; lost <= total && !job().on_mock && stopwatch.seconds() < job().budget() / 6;
       lost += 2 * kMiB - kSmall)
    DeviceMemory(backend, 2 * kMiB + kSmall).destroy();
  const Stream stream(backend);
  // CP2K's pool hands an allocation to whichever thread asks next.
  for (const int freeing_thread : {0, 1}) {
    for (std::size_t sum = 0; sum <= total + size; sum += size) {
      DeviceMemory memory(backend, size);
      stream.zero(memory.part(0, 64));
      stream.sync();
      in_team(only_on(freeing_thread, [&] { backend.activate(), memory.destroy(); }));
    }
  }
  expect_round_trip("after allocating and freeing more than the device has", stream);
}

}  // namespace accord::check
