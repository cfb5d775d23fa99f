// Sizes and offsets that do not fit in 32 bits.
#include <fstream>

#include "checks/common.hpp"
#include "kernels/stack.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kLargeSize = 4 * GiB + MiB;
constexpr std::size_t kMark = 256;
// Each mark straddles its boundary. A truncated offset lands on the first or second one.
constexpr std::array<std::size_t, 6> kMarkOffsets = {
    0, kSmall, 2 * GiB - kMark / 2, 4 * GiB - kMark / 2, 4 * GiB + kSmall, kLargeSize - kMark};

// A CPU device takes its memory from the host, and running out there would end the whole run.
std::size_t host_memory_available() {
  std::size_t available = SIZE_MAX;
  std::ifstream table("/proc/meminfo");
  for (std::string word; table >> word;) {
    if (word == "MemAvailable:" && table >> available) available *= KiB;
  }
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(path) >> limit) available = std::min(available, limit);
  }
  return available;
}

DeviceMemory large_allocation() {
  const std::string reason = "the device does not give an allocation of more than 4 GiB";
  const std::optional<MemoryInfo> info = runtime().memory_info();
  if (info && info->free < kLargeSize) not_applicable(reason);
  if (host_memory_available() < kLargeSize + GiB) not_applicable("the host has too little free memory");
  journal(Entry::stop_means_skip, reason);
  try {
    DeviceMemory memory(kLargeSize);
    journal(Entry::stop_is_crash);
    return memory;
  } catch (const CallFailed&) {
    not_applicable(reason);
  }
}

void write_marks(const DeviceMemory& memory) {
  for (const std::size_t offset : kMarkOffsets) write(memory.part(offset, kMark), pattern(offset, kMark));
}

void expect_marks(const std::string& what, const DeviceMemory& memory, bool cleared = false) {
  for (const std::size_t offset : kMarkOffsets) {
    expect(fmt::format("{}, at offset {}", what, offset), read(memory.part(offset, kMark)),
           HasBytes(cleared ? Bytes(kMark) : pattern(offset, kMark)));
  }
}

// The host side holds a second copy, and a backend may stage a third.
void expect_whole_transfers(const DeviceMemory& memory, const Stream& stream) {
  if (host_memory_available() < 2 * kLargeSize + GiB)
    return note("the host has too little memory for whole copies");
  const HostMemory host(kLargeSize, HostKind::pageable);
  write_marks(memory);
  stream.download(host, memory);
  stream.zero(memory);
  stream.sync();
  stream.upload(memory, host);
  stream.sync();
  expect_marks("after one download and one upload of everything", memory);
}

// Multiplies with each matrix in turn lying across an offset in `memory`, which stands for the whole matrix.
void expect_products_at(const DeviceMemory& memory, std::initializer_list<std::size_t> byte_offsets) {
  start_kernels();
  using Matrix = std::tuple<const char*, DeviceArray Stack::*, Byte * Operands::*, int Product::*>;
  const std::array<Matrix, 3> matrices = {{{"A", &Stack::a, &Operands::a, &Product::a},
                                           {"B", &Stack::b, &Operands::b, &Product::b},
                                           {"C", &Stack::c, &Operands::c, &Product::c}}};
  const Stream stream;
  bool any_accepted = false;
  for (const Shape& shape : {Shape{5, 5, 5}, {23, 23, 23}, {81, 5, 7}}) {
    const Stack stack{Workload({{shape}, 20})};
    for (const std::size_t byte_offset : byte_offsets) {
      for (const auto& [name, array, pointer, offset] : matrices) {
        const bool is_b = array == &Stack::b;
        const Bytes contents = is_b ? stored_b(stack.workload, true) : (stack.*array).contents();
        const auto shift = static_cast<int>((byte_offset - contents.size() / 2) / sizeof(double));
        const DeviceSpan moved = memory.part(shift * sizeof(double), contents.size());
        stack.c.restore();
        write(moved, contents);
        if (is_b) Transposition(stack.workload, 0, shift).apply(memory.data(), stream);

        stack.shift_offsets(offset, shift);
        Operands operands = stack.operands();
        operands.*pointer = memory.data();
        if (!launch_products(stack.workload.plan, operands, stream, stream)) continue;
        any_accepted = true;
        stream.sync();
        const Values c = decode(read(array == &Stack::c ? moved : stack.c.span()), dbcsr_type_real_8);
        if (const auto difference = stack.workload.difference(c))
          fail(fmt::format("{}, with {} from element {}: {}", stack.workload.plan.text(), name, shift,
                           *difference));
      }
    }
  }
  if (!any_accepted) not_applicable("every stack was declined");
}

}  // namespace

CHECK(FarBlocksAreFound, "KERNEL-LARGE-OFFSETS", .time_factor = 6) {
  expect_products_at(DeviceMemory(129 * MiB), {MiB / 2, 8 * MiB, 128 * MiB});
}

CHECK(BlocksPast4GiBAreFound, "KERNEL-OFFSETS-PAST-4GIB", .own_process = true, .alone = true,
      .time_factor = 6) {
  expect_products_at(large_allocation(), {2 * GiB, 4 * GiB});
}

CHECK(HalfTheDeviceWorksOrIsRefused, "HUGE-ALLOCATION-WORKS-OR-FAILS", .own_process = true, .alone = true,
      .time_factor = 2) {
  const std::size_t size = std::min(runtime().memory_info()->free, host_memory_available()) / 2;
  if (size < MiB) not_applicable("the backend reports no free memory");
  std::optional<DeviceMemory> allocated;
  journal(Entry::stop_is_right);
  try {
    allocated.emplace(size);
  } catch (const CallFailed&) {
    return note("the backend refuses it");
  }
  journal(Entry::stop_is_crash);
  const DeviceMemory& memory = *allocated;
  const DeviceSpan last = memory.part(memory.size() - kMark, kMark);
  write(memory.part(0, kMark), pattern(1, kMark));
  write(last, pattern(2, kMark));
  expect("its first bytes", read(memory.part(0, kMark)), HasBytes(pattern(1, kMark)));
  expect("its last bytes", read(last), HasBytes(pattern(2, kMark)));
}

CHECK(LargeOffsetsAreKept, "OFFSETS-PAST-4GIB", .own_process = true, .alone = true, .time_factor = 2) {
  const DeviceMemory memory = large_allocation();
  const DeviceMemory small(kMark);
  const Stream stream;
  write_marks(memory);
  expect_marks("after an upload to each boundary", memory);
  for (const std::size_t offset : kMarkOffsets) {
    stream.copy(small, memory.part(offset, kMark));
    runtime().zero(memory.data(), offset, kMark, stream.handle());
    stream.sync();
    expect(fmt::format("a memset at offset {}", offset), read(memory.part(offset, kMark)),
           HasBytes(Bytes(kMark)));
    stream.copy(memory.part(offset, kMark), small);
    stream.sync();
  }
  expect_marks("after device copies away from each boundary and back", memory);
}

CHECK(LargeSizesAreKept, "SIZES-PAST-4GIB", .own_process = true, .alone = true, .time_factor = 5) {
  const DeviceMemory memory = large_allocation();
  const Stream stream;
  write_marks(memory);
  stream.zero(memory);
  stream.sync();
  expect_marks("after one memset of everything", memory, true);
  if (!job().full) return;

  expect_whole_transfers(memory, stream);
  const DeviceMemory second = large_allocation();
  write_marks(memory);
  stream.copy(second, memory);
  stream.sync();
  expect_marks("after one device copy of everything", second);
}

}  // namespace accord::check
