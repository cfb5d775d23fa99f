#include "checks/common.hpp"
#include "harness/copy_limits.hpp"
#include "harness/sweep.hpp"

namespace accord::check {
namespace {

// The ranges with an offset on one side only.
std::vector<Range> offsets_in(std::size_t Range::*side) {
  std::vector<Range> ranges = boundary_offsets();
  for (Range& range : ranges) (side == &Range::to ? range.from : range.to) = 0;
  return ranges;
}

}  // namespace

using Transfers = CheckTest;
CHECKS_OF(Transfers);

TEST_P(Transfers, UploadsAreExact) {
  COVERS("UPLOAD-EXACT-BYTES");
  expect_exact(backend, {Op::upload, boundary_sizes(job().full)});
  expect_long_copy_exact(backend, Op::upload);
}

TEST_P(Transfers, DownloadsAreExact) {
  COVERS("DOWNLOAD-EXACT-BYTES");
  expect_exact(backend, {Op::download, boundary_sizes(job().full)});
  expect_long_copy_exact(backend, Op::download);
}

TEST_P(Transfers, DeviceCopiesAreExact) {
  COVERS("DEVICE-COPY-EXACT-BYTES");
  expect_exact(backend, {Op::copy, boundary_sizes(job().full)});
  expect_long_copy_exact(backend, Op::copy);

  const Stream stream(backend);
  for (const auto& [to, from] : {std::pair{1024, 0}, {0, 1024}}) {
    const DeviceMemory memory(backend, pattern(1));
    stream.copy(memory.part(to, 1024), memory.part(from, 1024));
    stream.sync();
    EXPECT_THAT(memory.bytes(), HasBytes(patched(pattern(1), to, slice(pattern(1), from, 1024))))
        << fmt::format("1024 bytes from offset {} to {} of one allocation", from, to);
  }
}

TEST_P(Transfers, InteriorDevicePointersWork) {
  COVERS("DEVICE-POINTERS-ARE-ADDRESSES");
  expect_exact(backend, {Op::upload, offsets_in(&Range::to)});
  expect_exact(backend, {Op::download, offsets_in(&Range::from)});
  expect_exact(backend, {Op::copy, boundary_offsets()});

  const DeviceMemory memory(backend, pattern(1));
  const Stream stream(backend);
  stream.copy(memory.part(kSmall - 1000, 1000), memory.part(8, 1000));
  stream.sync();
  EXPECT_THAT(memory.bytes(), HasBytes(patched(pattern(1), kSmall - 1000, slice(pattern(1), 8, 1000))))
      << "a copy within one allocation, up to its last byte";
}

TEST_P(Transfers, InteriorPinnedPointersWork) {
  COVERS("PINNED-POINTERS-ARE-ADDRESSES");
  expect_exact(backend, {Op::upload, offsets_in(&Range::from)});
  expect_exact(backend, {Op::download, offsets_in(&Range::to)});
}

TEST_P(Transfers, OrdinaryMemoryWorks) {
  COVERS("PAGEABLE-COPIES");
  for (const Op op : {Op::upload, Op::download}) {
    expect_exact(backend, {op, boundary_ranges(job().full), HostKind::pageable});
    expect_copy_stays_in_mapping(backend, op);
  }
}

TEST_P(Transfers, PageableSourceIsFreeOnReturn) {
  COVERS("PAGEABLE-SOURCE-REUSABLE", .judges_order = true);
  const Stream stream(backend);
  // Backends stage small and large uploads differently.
  for (const std::size_t size : {kSmall, 8 * kMiB}) {
    const DeviceMemory memory(backend, size);
    const HostMemory source(backend, size, HostKind::pageable);
    const Bytes data = pattern(1, size);
    const Bytes next = pattern(2, size);
    const auto hold = [&](Filler& filler) {
      memory.assign(next);
      source.assign(data);
      filler.hold_watched(stream);
    };
    const auto verify = [&] {
      EXPECT_THAT(memory.bytes(), HasBytes(data))
          << fmt::format("an upload of {} bytes whose source was changed on return", size);
    };
    verify_while_busy(backend, {hold, [&] { stream.upload(memory, source), source.assign(next); }, verify});
  }
}

TEST_P(Transfers, PinnedSourceIsFreeAfterEvent) {
  COVERS("PINNED-SOURCE-FREE-AFTER-EVENT", .judges_order = true);
  const DeviceMemory memory(backend);
  const HostMemory source(backend);
  const Stream stream(backend);
  const Event event(backend);
  expect_ordered(backend, "an upload whose source was refilled after an event synchronize",
                 [&](Trial& trial) {
                   const Bytes data = trial.fresh();
                   source.assign(data);
                   trial.hold(stream);
                   stream.upload(memory, source);
                   stream.record(event);
                   trial.order([&] { event.sync(); });
                   source.assign(trial.fresh());
                   stream.sync();
                   trial.expect(memory.bytes(), data);
                 });
}

TEST_P(Transfers, EmptyCopiesTakeNull) {
  COVERS("EMPTY-COPIES-ACCEPT-NULL");
  const DeviceMemory device(backend);
  const HostMemory host(backend);
  const Stream stream(backend);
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

TEST_P(Transfers, EmptyCopiesChangeNothing) {
  COVERS("EMPTY-COPIES-TOUCH-NOTHING");
  const DeviceMemory first(backend, pattern(1));
  const DeviceMemory second(backend, pattern(2));
  const HostMemory host(backend, pattern(4));
  const Stream stream(backend);
  for (const std::size_t offset : {std::size_t{0}, kSmall}) {
    stream.upload(first.part(offset, 0), host.part(offset, 0));
    stream.download(host.part(offset, 0), second.part(offset, 0));
    stream.copy(first.part(offset, 0), second.part(offset, 0));
    backend.zero(first.data(), offset, 0, stream.handle());
  }
  stream.sync();
  EXPECT_THAT(first.bytes(), HasBytes(pattern(1))) << "the target of empty uploads, copies and memsets";
  EXPECT_THAT(host.bytes(), HasBytes(pattern(4))) << "the target of empty downloads";
}

TEST_P(Transfers, ZeroFillsAreExact) {
  COVERS("MEMSET-ZERO-CLEARS");
  std::vector<Range> ranges = boundary_sizes(job().full);
  for (const std::size_t offset : {8, 4096, int{kBatchBufferSize}}) ranges.push_back({offset, 0, 1000});
  expect_exact(backend, {Op::zero, ranges});
}

TEST_P(Transfers, UnalignedFillsAreExact) {
  COVERS("MEMSET-ANY-ALIGNMENT");
  expect_exact(backend, {Op::zero, boundary_offsets()});
}

TEST_P(Transfers, FillsUseTheLowByte) {
  COVERS("MEMSET-FILLS-BYTES");
  const std::vector<Range> aligned = {{0, 0, 4096}, {0, 0, 1}, {0, 0, 6}, {8, 0, 1001}, {256, 0, kMiB + 8}};
  // Unaligned ranges come last: a backend that cannot do them at all has a requirement of its own.
  for (const std::vector<Range>& ranges : {aligned, {{1, 0, 64}, {3, 0, 1000}, {4, 0, 7}}}) {
    for (const int value : {0x5A, 0xFF, 0x80, 0x1234, 0x100, -2}) {
      for (const Op op : {Op::fill, Op::sync_memset})
        expect_exact(backend, {.op = op, .ranges = ranges, .value = value});
    }
  }
  // More than the least that OpenCL lets a device allocate at once, which makes it a natural size of a piece.
  expect_exact(backend, {.op = Op::fill, .ranges = {{0, 0, 128 * kMiB + kMiB}}, .value = 0x5A});
  for (const Op op : {Op::fill, Op::sync_memset})
    expect_exact(backend, {.op = op, .ranges = {{0, 0, 32 * kMiB + 35}}, .value = 0x5A});
}

}  // namespace accord::check
