#include "harness/sweep.hpp"

#include "harness/check.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kGuardBytes = 512;

// The memory of one operand. It is allocated anew only to grow, since pinning is slow.
class SweptMemory {
 public:
  SweptMemory(Backend& backend, Side side, HostKind kind) : backend_(backend), side_(side), kind_(kind) {}

  // Returns the variable that holds its address.
  void** load(const Bytes& contents) {
    size_ = contents.size();
    if (size_ > capacity_) {
      capacity_ = std::max(size_, 2 * kMiB);
      base_ = side_ == Side::device ? device_.emplace(backend_, capacity_).data()
                                    : host_.emplace(backend_, capacity_, kind_).data();
    }
    device_ ? device_->assign(contents) : host_->assign(contents);
    return &base_;
  }

  Bytes bytes() const {
    return device_ ? backend_.read(device_->part(0, size_)) : Bytes(host_->data(), host_->data() + size_);
  }

  std::string argument(std::size_t offset) const {
    const char* name = side_ == Side::device ? "d" : name_of(kind_);
    return offset == 0 ? name : fmt::format("{} + {}", name, offset);
  }

 private:
  Backend& backend_;
  Side side_;
  HostKind kind_;
  void* base_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::optional<DeviceMemory> device_;
  std::optional<HostMemory> host_;
};

std::string call_text(const char* function, const std::vector<SweptMemory>& memory, const Range& range,
                      int value) {
  if (memory.size() == 1)
    return fmt::format("{}({}, 0x{:02X}, {})", function, memory[0].argument(range.to),
                       static_cast<unsigned>(value), range.size);
  return fmt::format("{} of {} bytes from {} to {}", function, range.size, memory[1].argument(range.from),
                     memory[0].argument(range.to));
}

}  // namespace

std::vector<Range> boundary_sizes(bool full) {
  std::vector<Range> ranges;
  for (const std::size_t size : {std::size_t{2}, std::size_t{4}, std::size_t{8}, std::size_t{16},
                                 std::size_t{64}, std::size_t{256}, 4 * kKiB, 64 * kKiB, kMiB}) {
    for (const std::size_t near : {size - 1, size, size + 1}) ranges.push_back({0, 0, near});
  }
  for (const std::size_t size : {std::size_t{1000}, kStackBufferSize, kBatchBufferSize})
    ranges.push_back({0, 0, size});
  // Commands that go in pieces end with a full piece, or with a short one. The second size is a prime.
  ranges.insert(ranges.end(), {{0, 0, 8 * kMiB}, {0, 0, 32 * kMiB + 35}});
  if (full) ranges.insert(ranges.end(), {{0, 0, 64 * kMiB}, {0, 0, 64 * kMiB + 1}});
  return ranges;
}

std::vector<Range> boundary_offsets() {
  constexpr std::array<std::size_t, 13> kOffsets = {
      1, 2, 3, 4, 8, 12, 24, 127, 128, 4095, 4096, 65537, kBatchBufferSize};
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
      {{3, 8, kMiB + 5}, {0, 3, 256 * kKiB}, {3, 0, 256 * kKiB}, {16, 8, 256 * kKiB}, {8, 16, 256 * kKiB}});
  return ranges;
}

std::vector<Range> boundary_ranges(bool full) {
  std::vector<Range> ranges = boundary_sizes(full);
  for (const Range& range : boundary_offsets()) ranges.push_back(range);
  return ranges;
}

void expect_exact(Backend& backend, const Sweep& sweep) {
  const Operation& row = operation(sweep.op);
  std::vector<SweptMemory> memory;
  memory.reserve(row.operands.size());
  for (const Operand& operand : row.operands) memory.emplace_back(backend, operand.side, sweep.host);
  std::optional<Stream> stream;
  void* handle = row.orders == Orders::behind_stream ? stream.emplace(backend).handle() : nullptr;

  std::uint64_t number = 0;
  for (const Range& range : sweep.ranges) {
    Arguments arguments{.size = range.size, .value = sweep.value, .stream = &handle};
    std::array<Bytes, kMaxOperands> expected;
    ModelBytes model{};
    for (std::size_t i = 0; i < memory.size(); ++i) {
      const std::size_t offset = i == 0 ? range.to : range.from;
      expected[i] = pattern(++number, offset + range.size + kGuardBytes);
      arguments.operands[i] = {memory[i].load(expected[i]), offset};
      model[i] = expected[i].data() + offset;
    }
    row.effect.apply(model, arguments);
    row.call(backend, arguments);
    stream ? stream->sync() : backend.sync_device();
    for (std::size_t i = 0; i < memory.size(); ++i) {
      EXPECT_THAT(memory[i].bytes(), HasBytes(std::move(expected[i])))
          << call_text(backend.name_of(sweep.op), memory, range, sweep.value)
          << (i == 0 ? "" : ", its source");
    }
  }
}

}  // namespace accord::check
