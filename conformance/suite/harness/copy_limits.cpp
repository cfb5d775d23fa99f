#include "harness/copy_limits.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <set>

#include "harness/check.hpp"
#include "harness/objects.hpp"

namespace accord::check {
namespace {

// One side of a copy, on the device or on the host.
struct CopyEnd {
  Side side;
  void* base;

  Byte* at(std::size_t offset) const { return static_cast<Byte*>(base) + offset; }
  void write(Backend& backend, std::size_t offset, const Bytes& bytes) const {
    if (side == Side::device) return backend.write({at(offset), bytes.size()}, bytes);
    std::memcpy(at(offset), bytes.data(), bytes.size());
  }
  Bytes read(Backend& backend, std::size_t offset, std::size_t size) const {
    return side == Side::device ? backend.read({at(offset), size}) : Bytes(at(offset), at(offset + size));
  }
};

void copy_and_wait(Backend& backend, Op op, std::array<CopyEnd, 2> ends, std::size_t size) {
  const Stream stream(backend);
  void* handle = stream.handle();
  operation(op).call(backend,
                     {.operands = {{{&ends[0].base}, {&ends[1].base}}}, .size = size, .stream = &handle});
  operation(op).takes_stream() ? stream.sync() : backend.sync_device();
}

}  // namespace

void expect_long_copy_exact(Backend& backend, Op op) {
  constexpr std::size_t kLongCopy = past(256 * kMiB) + 5, kSkew = 3, kStride = kLongCopy / 10, kMarkSize = 64;
  // The mock would report the bytes between the marks, which nothing has written.
  if (backend.job().on_mock) return;
  std::array<std::optional<DeviceMemory>, 2> on_device;
  std::optional<HostMemory> on_host;
  std::array<CopyEnd, 2> ends{};
  std::vector<std::size_t> marks = {kLongCopy - kMarkSize, kLongCopy};
  for (std::size_t offset = 0; offset < marks[0] - kMarkSize; offset += kStride) marks.push_back(offset);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Side side = operation(op).operands[i].side;
    ends[i] = {side, side == Side::device
                         ? on_device[i].emplace(backend, kLongCopy + kSmall).data() + kSkew
                         : on_host.emplace(backend, kLongCopy + kSmall, HostKind::pageable).data() + kSkew};
    for (const std::size_t offset : marks) ends[i].write(backend, offset, pattern(offset + i, kMarkSize));
  }
  copy_and_wait(backend, op, ends, kLongCopy);
  for (const std::size_t offset : marks) {
    EXPECT_THAT(ends[0].read(backend, offset, kMarkSize),
                HasBytes(pattern(offset + (offset < kLongCopy ? 1 : 0), kMarkSize)))
        << fmt::format("{} of {} bytes, at offset {}", backend.name_of(op), kLongCopy, offset);
  }
}

void expect_copy_stays_in_mapping(Backend& backend, Op op) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const bool uploads = operation(op).operands[1].side == Side::host;
  // Large sources are pinned where they lie, which may need the right to write.
  for (const std::size_t size :
       {std::size_t{1}, std::size_t{67}, kSmall, kSmall + 9, 256 * kKiB + 3, past(16 * kMiB)}) {
    const std::size_t usable = (size + page - 1) / page * page;
    for (const std::size_t offset : std::set{std::size_t{0}, usable - size}) {
      void* const mapping = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      Byte* const pages = static_cast<Byte*>(mapping) + page;
      if (mapping == MAP_FAILED || mprotect(pages, usable, PROT_READ | PROT_WRITE) != 0)
        blocked("the host has no room for a copy");
      const DeviceMemory memory(backend, size);
      std::array ends = {CopyEnd{Side::host, pages + offset}, CopyEnd{Side::device, memory.data()}};
      if (uploads) std::swap(ends[0], ends[1]);
      for (std::size_t i = 0; i < ends.size(); ++i) ends[i].write(backend, 0, pattern(i, size));
      if (uploads) mprotect(pages, usable, PROT_READ);
      copy_and_wait(backend, op, ends, size);
      EXPECT_THAT(ends[0].read(backend, 0, size), HasBytes(pattern(1, size))) << fmt::format(
          "{} of {} bytes at the {} of a mapping", backend.name_of(op), size, offset == 0 ? "start" : "end");
      munmap(mapping, usable + 2 * page);
    }
  }
}

}  // namespace accord::check
