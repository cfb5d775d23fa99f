// Sizes and offsets that do not fit in 32 bits.
#include <fstream>

#include "checks/common.hpp"
#include "kernels/stack.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kLargeSize = 4 * kGiB + kMiB;
constexpr std::size_t kMark = 256;
// Each mark straddles its boundary. A truncated offset lands on the first or second one.
constexpr std::array<std::size_t, 6> kMarkOffsets = {
    0, kSmall, 2 * kGiB - kMark / 2, 4 * kGiB - kMark / 2, 4 * kGiB + kSmall, kLargeSize - kMark};

// A CPU device takes its memory from the host, and running out there would end the whole run.
std::size_t host_memory_available() {
  std::size_t available = SIZE_MAX;
  std::ifstream table("/proc/meminfo");
  for (std::string word; table >> word;) {
    if (word == "MemAvailable:" && table >> available) available *= kKiB;
  }
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(path) >> limit) available = std::min(available, limit);
  }
  return available;
}

DeviceMemory large_allocation(Backend& backend, const char* which = "an") {
  const std::optional<MemoryInfo> info = backend.memory_info();
  if (info && info->free < kLargeSize)
    not_applicable(fmt::format("the device has {} free, too little for {} allocation of more than 4 GiB",
                               support::format_bytes(info->free), which));
  if (const std::size_t available = host_memory_available(); available < kLargeSize + kGiB)
    not_applicable(
        fmt::format("not tried: {} allocation of more than 4 GiB on a CPU device could exhaust the {} that "
                    "the host has free",
                    which, support::format_bytes(available)));
  const std::string reason = fmt::format("the backend refuses {} allocation of more than 4 GiB", which);
  journal(Entry::stop_means_skip, reason + ", and ends the process");
  try {
    DeviceMemory memory(backend, kLargeSize);
    journal(Entry::stop_is_crash);
    return memory;
  } catch (const CallFailed&) {
    not_applicable(reason);
  }
}

void write_marks(Backend& backend, const DeviceMemory& memory) {
  for (const std::size_t offset : kMarkOffsets)
    backend.write(memory.part(offset, kMark), pattern(offset, kMark));
}

void expect_marks(Backend& backend, const std::string& what, const DeviceMemory& memory,
                  bool cleared = false) {
  for (const std::size_t offset : kMarkOffsets) {
    EXPECT_THAT(backend.read(memory.part(offset, kMark)),
                HasBytes(cleared ? Bytes(kMark) : pattern(offset, kMark)))
        << fmt::format("{}, at offset {}", what, offset);
  }
}

// The host side holds a second copy, and a backend may stage a third.
void expect_whole_transfers(Backend& backend, const DeviceMemory& memory, const Stream& stream) {
  if (host_memory_available() < 2 * kLargeSize + kGiB)
    return add_note("the host has too little memory for whole copies");
  const HostMemory host(backend, kLargeSize, HostKind::pageable);
  write_marks(backend, memory);
  stream.download(host, memory);
  stream.zero(memory);
  stream.sync();
  stream.upload(memory, host);
  stream.sync();
  expect_marks(backend, "after one download and one upload of everything", memory);
}

// Multiplies with each matrix in turn lying across an offset in `memory`, which stands for the whole matrix.
void expect_products_at(Backend& backend, const DeviceMemory& memory,
                        std::initializer_list<std::size_t> byte_offsets) {
  backend.start_kernels();
  using Matrix = std::tuple<const char*, DeviceArray Stack::*, Byte * Operands::*, int Product::*>;
  const std::array<Matrix, 3> matrices = {{{"A", &Stack::a, &Operands::a, &Product::a},
                                           {"B", &Stack::b, &Operands::b, &Product::b},
                                           {"C", &Stack::c, &Operands::c, &Product::c}}};
  const Stream stream(backend);
  bool any_accepted = false;
  for (const Shape& shape : {Shape{5, 5, 5}, {23, 23, 23}, {81, 5, 7}}) {
    const Stack stack(backend, WorkloadPlan{{shape}, 20});
    for (const std::size_t byte_offset : byte_offsets) {
      for (const auto& [name, array, pointer, offset] : matrices) {
        const bool is_b = array == &Stack::b;
        const Bytes contents = is_b ? stored_b(backend, stack.workload, true) : (stack.*array).contents();
        const auto shift = static_cast<int>((byte_offset - contents.size() / 2) / sizeof(double));
        const DeviceSpan moved = memory.part(shift * sizeof(double), contents.size());
        stack.c.restore();
        backend.write(moved, contents);
        if (is_b) Transposition(backend, stack.workload, 0, shift).apply(memory.data(), stream);

        stack.shift_offsets(offset, shift);
        Operands operands = stack.operands();
        operands.*pointer = memory.data();
        if (!launch_products(stack.workload.plan, operands, stream, stream)) continue;
        any_accepted = true;
        stream.sync();
        const Values c = decode(backend.read(array == &Stack::c ? moved : stack.c.span()), dbcsr_type_real_8);
        if (const auto difference = stack.workload.difference(c))
          ADD_FAILURE() << fmt::format("{}, with {} from element {}: {}", stack.workload.plan.text(), name,
                                       shift, *difference);
      }
    }
  }
  if (!any_accepted) not_applicable("every stack was declined");
}

}  // namespace

using LargeSizes = CheckTest;
CHECKS_OF(LargeSizes);

TEST_P(LargeSizes, FarBlocksAreFound) {
  COVERS("KERNEL-LARGE-OFFSETS", .time_factor = 6);
  // Where an offset in bytes or in elements outgrows 16, 20 and 24 bits.
  expect_products_at(backend, DeviceMemory(backend, 129 * kMiB), {kMiB / 2, 8 * kMiB, 128 * kMiB});
}

TEST_P(LargeSizes, BlocksPast4GiBAreFound) {
  COVERS("KERNEL-OFFSETS-PAST-4GIB", .own_process = true, .alone = true, .time_factor = 6);
  expect_products_at(backend, large_allocation(backend), {2 * kGiB, 4 * kGiB});
}

TEST_P(LargeSizes, HalfTheDeviceWorksOrIsRefused) {
  COVERS("HUGE-ALLOCATION-WORKS-OR-FAILS", .own_process = true, .alone = true, .time_factor = 2);
  const std::size_t size = std::min(backend.memory_info()->free, host_memory_available()) / 2;
  if (size < kMiB) not_applicable("the device or the host reports less than 2 MiB free");
  std::optional<DeviceMemory> allocated;
  journal(Entry::stop_is_right);
  try {
    allocated.emplace(backend, size);
  } catch (const CallFailed&) {
    return add_note("the backend refuses it");
  }
  journal(Entry::stop_is_crash);
  const DeviceMemory& memory = *allocated;
  const DeviceSpan last = memory.part(memory.size() - kMark, kMark);
  backend.write(memory.part(0, kMark), pattern(1, kMark));
  backend.write(last, pattern(2, kMark));
  EXPECT_THAT(backend.read(memory.part(0, kMark)), HasBytes(pattern(1, kMark))) << "its first bytes";
  EXPECT_THAT(backend.read(last), HasBytes(pattern(2, kMark))) << "its last bytes";
}

TEST_P(LargeSizes, LargeOffsetsAreKept) {
  COVERS("OFFSETS-PAST-4GIB", .own_process = true, .alone = true, .time_factor = 2);
  const DeviceMemory memory = large_allocation(backend);
  const DeviceMemory small(backend, kMark);
  const Stream stream(backend);
  write_marks(backend, memory);
  expect_marks(backend, "after an upload to each boundary", memory);
  for (const std::size_t offset : kMarkOffsets) {
    stream.copy(small, memory.part(offset, kMark));
    backend.zero(memory.data(), offset, kMark, stream.handle());
    stream.sync();
    EXPECT_THAT(backend.read(memory.part(offset, kMark)), HasBytes(Bytes(kMark)))
        << fmt::format("a memset at offset {}", offset);
    stream.copy(memory.part(offset, kMark), small);
    stream.sync();
  }
  expect_marks(backend, "after device copies away from each boundary and back", memory);
}

TEST_P(LargeSizes, LargeSizesAreKept) {
  COVERS("SIZES-PAST-4GIB", .own_process = true, .alone = true, .time_factor = 5);
  const DeviceMemory memory = large_allocation(backend);
  const Stream stream(backend);
  write_marks(backend, memory);
  stream.zero(memory);
  stream.sync();
  expect_marks(backend, "after one memset of everything", memory, true);
  if (!job().full) return;

  expect_whole_transfers(backend, memory, stream);
  const DeviceMemory second = large_allocation(backend, "a second");
  write_marks(backend, memory);
  stream.copy(second, memory);
  stream.sync();
  expect_marks(backend, "after one device copy of everything", second);
}

}  // namespace accord::check
