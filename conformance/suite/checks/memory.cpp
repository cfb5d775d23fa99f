#include <fcntl.h>
#include <unistd.h>

#include "checks/common.hpp"
#include "harness/mock.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

constexpr std::array<std::size_t, 14> kAllocationSizes = {1,   1,   3,    8,    24,    100,    255,
                                                          256, 257, 4095, 4097, 65537, 360000, MiB + 1};

template <class Memory>
void expect_separate_addresses(const char* function, const std::vector<Memory>& blocks) {
  for (const Memory& a : blocks) {
    for (const Memory& b : blocks) {
      if (&a != &b && a.data() <= b.data() && b.data() < a.data() + a.size()) {
        fail(fmt::format("{}: a block of {} bytes starts {} bytes into a live block of {}", function,
                         b.size(), b.data() - a.data(), a.size()));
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

CHECK(AllocationsKeepApart, "ALLOCATIONS-DISJOINT") {
  std::vector<DeviceMemory> device;
  std::vector<HostMemory> pinned;
  // The second round fills the holes that the first one leaves.
  for (int round = 0; round < 2; ++round) {
    for (std::size_t i = 0; i < device.size(); i += 2) {
      device.erase(device.begin() + i);
      pinned.erase(pinned.begin() + i);
    }
    for (const std::size_t size : kAllocationSizes) {
      device.emplace_back(size);
      pinned.emplace_back(size);
    }
  }
  expect_separate_addresses(runtime().names().allocate, device);
  expect_separate_addresses(runtime().names().allocate_pinned, pinned);
  for (std::size_t i = 0; i < device.size(); ++i) {
    write(device[i], pattern(i, device[i].size()));
    pinned[i].assign(pattern(i + 100, pinned[i].size()));
  }
  for (std::size_t i = 0; i < device.size(); ++i) {
    const std::size_t size = device[i].size();
    expect(fmt::format("a device block of {} bytes", size), read(device[i]), HasBytes(pattern(i, size)));
    expect(fmt::format("a pinned block of {} bytes", size), pinned[i].bytes(),
           HasBytes(pattern(i + 100, size)));
  }
}

CHECK(AllocationsAreAligned, "ALLOCATIONS-ALIGNED") {
  std::vector<DeviceMemory> device;
  std::vector<HostMemory> pinned;
  const auto expect_aligned = [](const char* function, std::size_t size, const void* memory) {
    expect(fmt::format("{} of {} bytes, modulo 16", function, size),
           reinterpret_cast<std::uintptr_t>(memory) % 16, Eq(0U));
  };
  for (const std::size_t size : kAllocationSizes) {
    // A smaller block cannot hold a value that needs the alignment.
    if (size < 16) continue;
    expect_aligned(runtime().names().allocate, size, device.emplace_back(size).data());
    expect_aligned(runtime().names().allocate_pinned, size, pinned.emplace_back(size).data());
  }
}

CHECK(NothingCanBeAllocated, "ALLOCATE-ZERO-BYTES") {
  DeviceMemory(0).destroy();
  HostMemory(0).destroy();
}

CHECK(NullDeviceMemoryIsFreed, "FREE-NULL-DEVICE") { runtime().release(nullptr); }

CHECK(NullPinnedMemoryIsFreed, "FREE-NULL-PINNED") { runtime().release_pinned(nullptr); }

CHECK(ThousandsOfAllocations, "ALLOCATIONS-UNLIMITED", .time_factor = 2) {
  std::vector<DeviceMemory> blocks;
  while (blocks.size() < 20000) blocks.emplace_back(64);
  for (std::size_t i = 0; i < blocks.size(); i += 999) write(blocks[i], pattern(i, 64));
  for (std::size_t i = 0; i < blocks.size(); i += 999) {
    expect(fmt::format("allocation {} of 20,000", i + 1), read(blocks[i]), HasBytes(pattern(i, 64)));
  }
}

CHECK(PinnedMemoryIsOrdinary, "PINNED-IS-HOST-MEMORY") {
  const Stream stream;
  Filler filler;
  filler.hold(stream);
  const Bytes data = pattern(1, 8 * MiB);
  const HostMemory pinned(data);
  filler.settle();
  runtime().sync_device();
  in_team([&](int thread) {
    expect(fmt::format("pinned memory written at once, as thread {} reads it", thread), pinned.bytes(),
           HasBytes(data));
  });
  expect("whether system calls can read and write it",
         system_call_can_copy(pinned.data(), pinned.data() + MiB, 512), Eq(true));
}

CHECK(PinnedMemoryForgetsItsStream, "PINNED-IGNORES-ITS-STREAM") {
  Stream first;
  const Stream second;
  const DeviceMemory memory;
  void* pinned = nullptr;
  api().c_dbcsr_acc_host_mem_allocate.must(&pinned, kSmall, first.handle());
  first.sync();
  first.destroy();

  std::memcpy(pinned, pattern(1).data(), kSmall);
  runtime().upload(memory.data(), pinned, kSmall, second.handle());
  second.sync();
  expect("an upload after the allocating stream was destroyed", read(memory), HasBytes(pattern(1)));
  api().c_dbcsr_acc_host_mem_deallocate.must(pinned, second.handle());
}

CHECK(ViewIsBasePlusBytes, "VIEW-ADDS-BYTES") {
  const Bytes data = pattern(1, MiB);
  const DeviceMemory memory(data);
  for (const std::size_t offset : {0, 1, 4, 8, 24, 4096, 720000}) {
    void* view = nullptr;
    void* view_of_view = nullptr;
    api().c_dbcsr_acc_dev_mem_set_ptr(&view, memory.data(), offset);
    api().c_dbcsr_acc_dev_mem_set_ptr(&view_of_view, view, 8);
    const std::string what = fmt::format("c_dbcsr_acc_dev_mem_set_ptr at {}", offset);
    if (expect(what + ", minus the base", static_cast<Byte*>(view) - memory.data(),
               Eq(std::ptrdiff_t(offset)))) {
      expect(what + " and again at 8", read({static_cast<Byte*>(view_of_view), 64}),
             HasBytes(slice(data, offset + 8, 64)));
    }
  }

  void* view = nullptr;
  api().c_dbcsr_acc_dev_mem_set_ptr(&view, memory.data(), 256);
  const HostMemory source(pattern(2, 64));
  const Stream stream;
  stream.upload({static_cast<Byte*>(view), 64}, source);
  stream.copy(memory.part(0, 64), {static_cast<Byte*>(view), 64});
  runtime().zero(view, 128, 64, stream.handle());
  stream.sync();
  expect("an upload, a device copy and a memset through a view", read(memory),
         HasBytes(patched(patched(patched(data, 0, source.bytes()), 256, source.bytes()), 384, Bytes(64))));
}

CHECK(ViewOfNothingIsNull, "VIEW-OF-NULL") {
  void* view = &view;
  api().c_dbcsr_acc_dev_mem_set_ptr.must(&view, nullptr, 0);
  expect("c_dbcsr_acc_dev_mem_set_ptr(&view, NULL, 0)", view, IsNull());
}

CHECK(FreeIsWithinTotal, "MEM-INFO-CONSISTENT") {
  const DeviceMemory memory(pattern(1, MiB));
  const MemoryInfo info = *runtime().memory_info();
  expect("the total", info.total, Gt(0U));
  expect("the free amount", info.free, Le(info.total));
}

CHECK(FreeFallsOnAllocation, "MEM-INFO-FOLLOWS-ALLOCATIONS", .alone = true) {
  const std::size_t size = std::min(runtime().memory_info()->total / 16, 128 * MiB);
  const Stream stream;
  std::vector<DeviceMemory> blocks;
  // Other programs may share the device, so no single reading decides.
  int falls = 0;
  for (int round = 0; round < 5; ++round) {
    const std::size_t before = runtime().memory_info()->free;
    stream.zero(blocks.emplace_back(size));
    stream.sync();
    falls += runtime().memory_info()->free + size / 2 <= before ? 1 : 0;
  }
  expect(
      fmt::format("how many of five allocations of {} lowered the free amount", support::format_bytes(size)),
      falls, Ge(2));
}

CHECK(NewMemoryHoldsZeros, "NEW-MEMORY-IS-ZERO") {
  const UnreportedRace reads_unwritten_bytes;
  for (int round = 0; round < 4; ++round) {
    const DeviceMemory memory;
    if (!expect("new device memory", read(memory), HasBytes(Bytes(kSmall)))) return;
    write(memory, pattern(round));
  }
}

CHECK(HostReadsDeviceMemory, "DEVICE-MEMORY-HOST-READABLE") {
  const DeviceMemory memory(pattern(1));
  Bytes seen(kSmall);
  if (!system_call_can_copy(seen.data(), memory.data(), kSmall))
    return fail("a device pointer is not a host address");
  expect("device memory as the host reads it", seen, HasBytes(pattern(1)));
}

}  // namespace accord::check
