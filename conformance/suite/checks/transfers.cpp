#include <sys/mman.h>

#include "checks/common.hpp"
#include "harness/sweep.hpp"

namespace accord::check {
namespace {

void sweep_async_copies(Place target, Place source, const std::vector<Range>& ranges) {
  const CallNames& names = runtime().names();
  const bool uploads = source != Place::device;
  const bool downloads = target != Place::device;
  const auto call = uploads ? &Runtime::upload : downloads ? &Runtime::download : &Runtime::copy;
  const Stream stream;
  expect_exact_copies(uploads     ? names.upload
                      : downloads ? names.download
                                  : names.copy,
                      target, source, ranges, [&](Byte* to, const Byte* from, std::size_t size) {
                        (runtime().*call)(to, from, size, stream.handle());
                        stream.sync();
                      });
}

void sweep_zero_fills(const std::vector<Range>& ranges) {
  const Stream stream;
  expect_exact_fills(runtime().names().zero, 0, ranges,
                     [&](Byte* base, std::size_t offset, std::size_t size) {
                       runtime().zero(base, offset, size, stream.handle());
                       stream.sync();
                     });
}

// The ranges with an offset on one side only.
std::vector<Range> offsets_in(std::size_t Range::*side) {
  std::vector<Range> ranges = boundary_offsets();
  for (Range& range : ranges) (side == &Range::to ? range.from : range.to) = 0;
  return ranges;
}

}  // namespace

CHECK(UploadsAreExact, "UPLOAD-EXACT-BYTES") {
  sweep_async_copies(Place::device, Place::pinned, boundary_sizes());
}

CHECK(DownloadsAreExact, "DOWNLOAD-EXACT-BYTES") {
  sweep_async_copies(Place::pinned, Place::device, boundary_sizes());
}

CHECK(DeviceCopiesAreExact, "DEVICE-COPY-EXACT-BYTES") {
  sweep_async_copies(Place::device, Place::device, boundary_sizes());

  const Stream stream;
  for (const auto& [to, from] : {std::pair{1024, 0}, {0, 1024}}) {
    const DeviceMemory memory(pattern(1));
    stream.copy(memory.part(to, 1024), memory.part(from, 1024));
    stream.sync();
    expect(fmt::format("1024 bytes from offset {} to {} of one allocation", from, to), read(memory),
           HasBytes(patched(pattern(1), to, slice(pattern(1), from, 1024))));
  }
}

CHECK(InteriorDevicePointersWork, "DEVICE-POINTERS-ARE-ADDRESSES") {
  sweep_async_copies(Place::device, Place::pinned, offsets_in(&Range::to));
  sweep_async_copies(Place::pinned, Place::device, offsets_in(&Range::from));
  sweep_async_copies(Place::device, Place::device, boundary_offsets());

  const DeviceMemory memory(pattern(1));
  const Stream stream;
  stream.copy(memory.part(kSmall - 1000, 1000), memory.part(8, 1000));
  stream.sync();
  expect("a copy within one allocation, up to its last byte", read(memory),
         HasBytes(patched(pattern(1), kSmall - 1000, slice(pattern(1), 8, 1000))));
}

CHECK(InteriorPinnedPointersWork, "PINNED-POINTERS-ARE-ADDRESSES") {
  sweep_async_copies(Place::device, Place::pinned, offsets_in(&Range::from));
  sweep_async_copies(Place::pinned, Place::device, offsets_in(&Range::to));
}

CHECK(OrdinaryMemoryWorks, "PAGEABLE-COPIES") {
  sweep_async_copies(Place::device, Place::pageable, boundary_ranges());
  sweep_async_copies(Place::pageable, Place::device, boundary_ranges());

  void* page = mmap(nullptr, kSmall, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) blocked("the host has no room for a page");
  std::memcpy(page, pattern(1).data(), kSmall);
  mprotect(page, kSmall, PROT_READ);
  const DeviceMemory memory(pattern(2));
  const Stream stream;
  stream.upload(memory, {static_cast<Byte*>(page), kSmall});
  stream.sync();
  expect("an upload from read-only memory", read(memory), HasBytes(pattern(1)));
  munmap(page, kSmall);
}

CHECK(PageableSourceIsFreeOnReturn, "PAGEABLE-SOURCE-REUSABLE") {
  const Stream stream;
  Ordering ordering(4);
  // Backends stage small and large uploads differently.
  for (const std::size_t size : {kSmall, 8 * MiB}) {
    const DeviceMemory memory(size);
    const HostMemory source(size, HostKind::pageable);
    ordering.expect_ordered(fmt::format("an upload of {} bytes whose source was changed on return", size),
                            [&](Trial& trial) {
                              const Bytes data = trial.fresh(size);
                              const Bytes next = trial.fresh(size);
                              source.assign(data);
                              trial.filler().hold_watched(stream);
                              stream.upload(memory, source);
                              source.assign(next);
                              trial.expect_still_held();
                              stream.sync();
                              trial.expect(read(memory), data);
                            });
  }
}

CHECK(PinnedSourceIsFreeAfterEvent, "PINNED-SOURCE-FREE-AFTER-EVENT") {
  const DeviceMemory memory;
  const HostMemory source;
  const Stream stream;
  const Event event;
  expect_ordered("an upload whose source was refilled after an event synchronize", [&](Trial& trial) {
    const Bytes data = trial.fresh();
    source.assign(data);
    trial.hold(stream);
    stream.upload(memory, source);
    stream.record(event);
    trial.order([&] { event.sync(); });
    source.assign(trial.fresh());
    stream.sync();
    trial.expect(read(memory), data);
  });
}

CHECK(EmptyCopiesTakeNull, "EMPTY-COPIES-ACCEPT-NULL") {
  const DeviceMemory device;
  const HostMemory host;
  const Stream stream;
  for (Byte* device_pointer : {static_cast<Byte*>(nullptr), device.data()}) {
    for (Byte* host_pointer : {static_cast<Byte*>(nullptr), host.data()}) {
      stream.upload({device_pointer, 0}, {host_pointer, 0});
      stream.download({host_pointer, 0}, {device_pointer, 0});
    }
    stream.copy({device_pointer, 0}, {nullptr, 0});
  }
  stream.zero({nullptr, 0});
  if (job().interface == Interface::offload) {
    api().offloadMemcpyHtoD(nullptr, nullptr, 0);
    api().offloadMemcpyDtoH(nullptr, nullptr, 0);
    api().offloadMemset(nullptr, 0, 0);
  }
  expect_round_trip("after the empty copies", stream);
}

CHECK(EmptyCopiesChangeNothing, "EMPTY-COPIES-TOUCH-NOTHING") {
  const DeviceMemory first(pattern(1));
  const DeviceMemory second(pattern(2));
  const HostMemory host(pattern(4));
  const Stream stream;
  for (const std::size_t offset : {std::size_t{0}, kSmall}) {
    stream.upload(first.part(offset, 0), host.part(offset, 0));
    stream.download(host.part(offset, 0), second.part(offset, 0));
    stream.copy(first.part(offset, 0), second.part(offset, 0));
    runtime().zero(first.data(), offset, 0, stream.handle());
  }
  stream.sync();
  expect("the target of empty uploads, copies and memsets", read(first), HasBytes(pattern(1)));
  expect("the target of empty downloads", host.bytes(), HasBytes(pattern(4)));
}

CHECK(ZeroFillsAreExact, "MEMSET-ZERO-CLEARS") {
  std::vector<Range> ranges = boundary_sizes();
  for (const std::size_t offset : {8, 4096, 720000}) ranges.push_back({offset, 0, 1000});
  sweep_zero_fills(ranges);
}

CHECK(UnalignedFillsAreExact, "MEMSET-ANY-ALIGNMENT") { sweep_zero_fills(boundary_offsets()); }

CHECK(FillsUseTheLowByte, "MEMSET-FILLS-BYTES") {
  const Stream stream;
  const auto fill_on_stream = [&](int value) {
    return [&stream, value](Byte* base, std::size_t offset, std::size_t size) {
      api().offloadMemsetAsync(base + offset, value, size, stream.handle());
      stream.sync();
    };
  };
  const std::vector<Range> aligned = {{0, 0, 4096}, {0, 0, 1}, {0, 0, 6}, {8, 0, 1001}, {256, 0, MiB + 8}};
  // Unaligned ranges come last: a backend that cannot do them at all has a requirement of its own.
  for (const std::vector<Range>& ranges : {aligned, {{1, 0, 64}, {3, 0, 1000}, {4, 0, 7}}}) {
    for (const int value : {0x5A, 0xFF, 0x80, 0x1234, 0x100, -2}) {
      expect_exact_fills("offloadMemsetAsync", value, ranges, fill_on_stream(value));
      expect_exact_fills("offloadMemset", value, ranges,
                         [&](Byte* base, std::size_t offset, std::size_t size) {
                           api().offloadMemset(base + offset, value, size);
                           runtime().sync_device();
                         });
    }
  }
  expect_exact_fills("offloadMemsetAsync", 0x5A, {{0, 0, 129 * MiB}}, fill_on_stream(0x5A));
}

}  // namespace accord::check
