#include "harness/sweep.hpp"

#include "harness/check.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kGuardBytes = 512;

// Memory in any of the three places. It is allocated anew only to grow, since pinning is slow.
class SweptMemory {
 public:
  explicit SweptMemory(Place place) : place_(place) {}

  Byte* load(const Bytes& contents) {
    size_ = contents.size();
    if (size_ > capacity_) {
      capacity_ = std::max(size_, 2 * MiB);
      if (place_ == Place::device) {
        device_.emplace(capacity_);
      } else {
        host_.emplace(capacity_, place_ == Place::pinned ? HostKind::pinned : HostKind::pageable);
      }
    }
    device_ ? write(device_->part(0, size_), contents) : host_->assign(contents);
    return device_ ? device_->data() : host_->data();
  }

  Bytes bytes() const {
    return device_ ? read(device_->part(0, size_)) : Bytes(host_->data(), host_->data() + size_);
  }

  std::string argument(std::size_t offset) const {
    const char* name = std::array{"d", "pinned", "pageable"}[static_cast<int>(place_)];
    return offset == 0 ? name : fmt::format("{} + {}", name, offset);
  }

 private:
  Place place_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::optional<DeviceMemory> device_;
  std::optional<HostMemory> host_;
};

}  // namespace

std::vector<Range> boundary_sizes() {
  std::vector<Range> ranges;
  for (const std::size_t size : {std::size_t{2}, std::size_t{4}, std::size_t{8}, std::size_t{16},
                                 std::size_t{64}, std::size_t{256}, 4 * KiB, 64 * KiB, MiB}) {
    for (const std::size_t near : {size - 1, size, size + 1}) ranges.push_back({0, 0, near});
  }
  for (const std::size_t size : {1000, 360000, 720000}) ranges.push_back({0, 0, size});
  // Commands that go in pieces end with a full piece, or with a short one.
  ranges.insert(ranges.end(), {{0, 0, 8 * MiB}, {0, 0, 16 * MiB + 24}});
  if (job().full) ranges.insert(ranges.end(), {{0, 0, 64 * MiB}, {0, 0, 64 * MiB + 1}});
  return ranges;
}

std::vector<Range> boundary_offsets() {
  constexpr std::array<std::size_t, 13> kOffsets = {1,   2,   3,    4,    8,     12,    24,
                                                    127, 128, 4095, 4096, 65537, 720000};
  std::vector<Range> ranges;
  for (std::size_t i = 0; i < kOffsets.size(); ++i) {
    for (const std::size_t size : {1, 7, 64, 1000, 4097}) {
      ranges.push_back({kOffsets[i], kOffsets[(i + size) % kOffsets.size()], size});
    }
    ranges.push_back({0, kOffsets[i], 64});
    ranges.push_back({kOffsets[i], 0, 8});
  }
  // Long commands often move whole words, once they have found one side aligned.
  ranges.insert(
      ranges.end(),
      {{3, 8, MiB + 5}, {0, 3, 256 * KiB}, {3, 0, 256 * KiB}, {16, 8, 256 * KiB}, {8, 16, 256 * KiB}});
  return ranges;
}

std::vector<Range> boundary_ranges() {
  std::vector<Range> ranges = boundary_sizes();
  for (const Range& range : boundary_offsets()) ranges.push_back(range);
  return ranges;
}

void expect_exact_copies(const std::string& function, Place target, Place source,
                         const std::vector<Range>& ranges, const Copy& copy) {
  SweptMemory to(target);
  SweptMemory from(source);
  std::uint64_t number = 0;
  for (const Range& range : ranges) {
    const Bytes before = pattern(++number, range.to + range.size + kGuardBytes);
    const Bytes data = pattern(++number, range.from + range.size + kGuardBytes);
    copy(to.load(before) + range.to, from.load(data) + range.from, range.size);
    const std::string what = fmt::format("{} of {} bytes from {} to {}", function, range.size,
                                         from.argument(range.from), to.argument(range.to));
    expect(what, to.bytes(), HasBytes(patched(before, range.to, slice(data, range.from, range.size))));
    expect(what + ", its source", from.bytes(), HasBytes(data));
  }
}

void expect_exact_fills(const std::string& function, int value, const std::vector<Range>& ranges,
                        const Fill& fill) {
  SweptMemory memory(Place::device);
  std::uint64_t number = 0;
  for (const Range& range : ranges) {
    const Bytes before = pattern(++number, range.to + range.size + kGuardBytes);
    fill(memory.load(before), range.to, range.size);
    expect(fmt::format("{}({}, 0x{:02X}, {})", function, memory.argument(range.to),
                       static_cast<unsigned>(value), range.size),
           memory.bytes(), HasBytes(patched(before, range.to, Bytes(range.size, static_cast<Byte>(value)))));
  }
}

}  // namespace accord::check
