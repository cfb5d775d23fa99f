#include <fcntl.h>
#include <unistd.h>

#include "checks/common.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

constexpr std::array<std::size_t, 14> kAllocationSizes = {
    1, 1, 3, 8, 24, 100, 255, 256, 257, 4095, 4097, 65537, kStackBufferSize, kMiB + 1};

template <class Memory>
void expect_separate_addresses(const char* function, const std::vector<Memory>& allocations) {
  for (const Memory& a : allocations) {
    for (const Memory& b : allocations) {
      if (&a != &b && a.data() <= b.data() && b.data() < a.data() + a.size()) {
        ADD_FAILURE() << fmt::format("{}: an allocation of {} bytes starts {} bytes into a live one of {}",
                                     function, b.size(), b.data() - a.data(), a.size());
      }
    }
  }
}

// Copies through the kernel, which reports a bad address instead of raising a signal.
bool system_call_can_copy(void* to, const void* from, std::size_t size) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_NONBLOCK | O_CLOEXEC) != 0) blocked("cannot make a pipe");
  const auto wanted = static_cast<ssize_t>(size);
  const bool copied = ::write(ends[1], from, size) == wanted && ::read(ends[0], to, size) == wanted;
  for (const int end : ends) close(end);
  return copied;
}

}  // namespace

using Allocations = CheckTest;
CHECKS_OF(Allocations);

TEST_P(Allocations, AllocationsKeepApart) {
  COVERS("ALLOCATIONS-DISJOINT");
  std::vector<DeviceMemory> device;
  std::vector<HostMemory> pinned;
  // The second round fills the holes that the first one leaves.
  for (int round = 0; round < 2; ++round) {
    for (std::size_t i = 0; i < device.size(); i += 2) {
      device.erase(device.begin() + i);
      pinned.erase(pinned.begin() + i);
    }
    for (const std::size_t size : kAllocationSizes) {
      device.emplace_back(backend, size);
      pinned.emplace_back(backend, size);
    }
  }
  expect_separate_addresses(backend.name_of(Op::allocate), device);
  expect_separate_addresses(backend.name_of(Op::allocate_pinned), pinned);
  for (std::size_t i = 0; i < device.size(); ++i) {
    device[i].assign(pattern(i, device[i].size()));
    pinned[i].assign(pattern(i + 100, pinned[i].size()));
  }
  for (std::size_t i = 0; i < device.size(); ++i) {
    const std::size_t size = device[i].size();
    EXPECT_THAT(device[i].bytes(), HasBytes(pattern(i, size)))
        << fmt::format("a device allocation of {} bytes", size);
    EXPECT_THAT(pinned[i].bytes(), HasBytes(pattern(i + 100, size)))
        << fmt::format("a pinned allocation of {} bytes", size);
  }
}

TEST_P(Allocations, AllocationsAreAligned) {
  COVERS("ALLOCATIONS-ALIGNED");
  std::vector<DeviceMemory> device;
  std::vector<HostMemory> pinned;
  const auto expect_aligned = [](const char* function, std::size_t size, const void* memory) {
    EXPECT_THAT(reinterpret_cast<std::uintptr_t>(memory) % 16, Eq(0U))
        << fmt::format("{} of {} bytes, modulo 16", function, size);
  };
  for (const std::size_t size : kAllocationSizes) {
    // A smaller allocation cannot hold a value that needs the alignment.
    if (size < 16) continue;
    expect_aligned(backend.name_of(Op::allocate), size, device.emplace_back(backend, size).data());
    expect_aligned(backend.name_of(Op::allocate_pinned), size, pinned.emplace_back(backend, size).data());
  }
}

TEST_P(Allocations, NothingCanBeAllocated) {
  COVERS("ALLOCATE-ZERO-BYTES");
  DeviceMemory(backend, 0).destroy();
  HostMemory(backend, 0).destroy();
}

TEST_P(Allocations, NullDeviceMemoryIsFreed) {
  COVERS("FREE-NULL-DEVICE");
  backend.release(nullptr);
}

TEST_P(Allocations, NullPinnedMemoryIsFreed) {
  COVERS("FREE-NULL-PINNED");
  backend.release_pinned(nullptr);
}

TEST_P(Allocations, ThousandsOfAllocations) {
  COVERS("ALLOCATIONS-UNLIMITED", .time_factor = 2);
  const std::vector<DeviceMemory> allocations = several<DeviceMemory>(backend, 20000, 64);
  // A sample, whose odd step meets every place in a slab of any power of two.
  for (std::size_t i = 0; i < allocations.size(); i += 999) allocations[i].assign(pattern(i, 64));
  for (std::size_t i = 0; i < allocations.size(); i += 999) {
    EXPECT_THAT(allocations[i].bytes(), HasBytes(pattern(i, 64)))
        << fmt::format("allocation {} of 20,000", i + 1);
  }
}

TEST_P(Allocations, PinnedMemoryIsOrdinary) {
  COVERS("PINNED-IS-HOST-MEMORY", .judges_order = true);
  const Stream stream(backend);
  const Bytes data = pattern(1, 8 * kMiB);
  std::optional<HostMemory> allocated;
  const auto hold = [&](Filler& filler) { allocated.reset(), filler.hold_watched(stream); };
  const auto verify = [&] {
    backend.sync_device();
    in_team([&](int thread) {
      EXPECT_THAT(allocated->bytes(), HasBytes(data))
          << fmt::format("pinned memory written at once, as thread {} reads it", thread);
    });
  };
  verify_while_busy(backend, {hold, [&] { allocated.emplace(backend, data); }, verify});
  const HostMemory& pinned = *allocated;
  EXPECT_THAT(system_call_can_copy(pinned.data(), pinned.data() + kMiB, 512), Eq(true))
      << "whether system calls can read and write it";
}

TEST_P(Allocations, PinnedMemoryForgetsItsStream) {
  COVERS("PINNED-IGNORES-ITS-STREAM");
  Stream first(backend);
  const Stream second(backend);
  const DeviceMemory memory(backend);
  void* pinned = nullptr;
  api().c_dbcsr_acc_host_mem_allocate.must(&pinned, kSmall, first.handle());
  first.sync();
  first.destroy();

  std::memcpy(pinned, pattern(1).data(), kSmall);
  backend.upload(memory.data(), pinned, kSmall, second.handle());
  second.sync();
  EXPECT_THAT(memory.bytes(), HasBytes(pattern(1))) << "an upload after the allocating stream was destroyed";
  api().c_dbcsr_acc_host_mem_deallocate.must(pinned, second.handle());
}

TEST_P(Allocations, ViewIsBasePlusBytes) {
  COVERS("VIEW-ADDS-BYTES");
  const Bytes data = pattern(1, kMiB);
  const DeviceMemory memory(backend, data);
  for (const std::size_t offset : {0, 1, 4, 8, 24, 4096, int{kBatchBufferSize}}) {
    void* view = nullptr;
    void* view_of_view = nullptr;
    api().c_dbcsr_acc_dev_mem_set_ptr(&view, memory.data(), offset);
    api().c_dbcsr_acc_dev_mem_set_ptr(&view_of_view, view, 8);
    const std::string what = fmt::format("c_dbcsr_acc_dev_mem_set_ptr at {}", offset);
    ASSERT_THAT(static_cast<Byte*>(view) - memory.data(), Eq(std::ptrdiff_t(offset)))
        << what << ", minus the base";
    EXPECT_THAT(backend.read({static_cast<Byte*>(view_of_view), 64}), HasBytes(slice(data, offset + 8, 64)))
        << what + " and again at 8";
  }

  // An empty piece of a matrix may lie at its very end.
  void* view = nullptr;
  api().c_dbcsr_acc_dev_mem_set_ptr.must(&view, memory.data(), memory.size());
  EXPECT_THAT(static_cast<Byte*>(view) - memory.data(), Eq(std::ssize(data)))
      << "a view at the end, minus the base";
  api().c_dbcsr_acc_dev_mem_set_ptr(&view, memory.data(), 256);
  const HostMemory source(backend, pattern(2, 64));
  const Stream stream(backend);
  stream.upload({static_cast<Byte*>(view), 64}, source);
  stream.copy(memory.part(0, 64), {static_cast<Byte*>(view), 64});
  backend.zero(view, 128, 64, stream.handle());
  stream.sync();
  EXPECT_THAT(memory.bytes(), HasBytes(patched(patched(patched(data, 0, source.bytes()), 256, source.bytes()),
                                               384, Bytes(64))))
      << "an upload, a device copy and a memset through a view";
}

TEST_P(Allocations, ViewOfNothingIsNull) {
  COVERS("VIEW-OF-NULL");
  void* view = &view;
  api().c_dbcsr_acc_dev_mem_set_ptr.must(&view, nullptr, 0);
  EXPECT_THAT(view, IsNull()) << "c_dbcsr_acc_dev_mem_set_ptr(&view, NULL, 0)";
}

TEST_P(Allocations, FreeIsWithinTotal) {
  COVERS("MEM-INFO-CONSISTENT");
  const DeviceMemory memory(backend, pattern(1, kMiB));
  const MemoryInfo info = *backend.memory_info();
  EXPECT_THAT(info.total, Gt(0U)) << "the total";
  EXPECT_THAT(info.free, Le(info.total)) << "the free amount";
}

TEST_P(Allocations, FreeFallsOnAllocation) {
  COVERS("MEM-INFO-FOLLOWS-ALLOCATIONS", .alone = true);
  const std::size_t size = std::min(backend.memory_info()->total / 16, 128 * kMiB);
  const Stream stream(backend);
  std::vector<DeviceMemory> allocations;
  for (const std::size_t piece : {size, size / 512}) {
    // Other programs may share the device, so no single reading decides.
    int falls = 0;
    for (int round = 0; round < 5 && falls < 2; ++round) {
      const std::size_t before = backend.memory_info()->free;
      for (std::size_t count = size / piece; count > 0; --count)
        stream.zero(allocations.emplace_back(backend, piece));
      stream.sync();
      falls += backend.memory_info()->free + size / 2 <= before ? 1 : 0;
    }
    ASSERT_THAT(falls, Ge(2)) << fmt::format(
        "how often, of five times, {} in pieces of {} lowered the free amount", support::format_bytes(size),
        support::format_bytes(piece));
  }
}

TEST_P(Allocations, NewMemoryHoldsZeros) {
  COVERS("NEW-MEMORY-IS-ZERO");
  const UnreportedRace reads_unwritten_bytes(job());
  for (int round = 0; round < 4; ++round) {
    const DeviceMemory memory(backend);
    ASSERT_THAT(memory.bytes(), HasBytes(Bytes(kSmall))) << "new device memory";
    memory.assign(pattern(round));
  }
}

TEST_P(Allocations, HostReadsDeviceMemory) {
  COVERS("DEVICE-MEMORY-HOST-READABLE");
  const DeviceMemory memory(backend, pattern(1));
  Bytes seen(kSmall);
  if (!system_call_can_copy(seen.data(), memory.data(), kSmall))
    FAIL() << "a device pointer is not a host address";
  EXPECT_THAT(seen, HasBytes(pattern(1))) << "device memory as the host reads it";
}

}  // namespace accord::check
