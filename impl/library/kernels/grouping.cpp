#include "kernels/grouping.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/earning.hpp"
#include "runtime/counters.hpp"
#include "sources.hpp"

namespace accord::impl {
namespace {

constexpr int kKeys = 4096;
constexpr int kGroupSize = 256;
constexpr size_t kLocalBytes = sizeof(int) * (kKeys + 2 * kGroupSize);
constexpr size_t kTableBytes = sizeof(int) * 2 * kKeys;
// The two launches take as long as so many atomic adds.
constexpr double kAddsToPay = 3e6;
// Longer lists have too many blocks for the keys.
constexpr int kMostTasks = 1 << 16;
constexpr int kSampledBlocks = 128;

Kernel* grouping_kernel(Context& context, const char* name, KernelPath path, const Workload& work) {
  const auto build = [name](Context& /*context*/, KernelSlot& slot) -> Kernel& {
    return slot.require([&] {
      return Recipe{name, sources::kGrouping, text("-DKEYS=", kKeys, " -DGROUP=", kGroupSize)};
    });
  };
  Kernel* kernel = earned_kernel(context, context.kernels().slot(std::string_view(name)), path, work, build);
  return kernel != nullptr && kernel->max_group_size() >= kGroupSize ? kernel : nullptr;
}

}  // namespace

struct Scratch {
  Scratch(Device& owner, size_t bytes)
      : device(owner), size(bytes), storage(owner.allocate(Place::device, bytes, Owner::caller)) {}
  ~Scratch() { device.deduct_freed(size), storage->retire(); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Device& device;
  size_t size;
  std::shared_ptr<Storage> storage;
  /// The table of counts that is all zeros once the queued work has run.
  int clear_table = 0;
};

bool worth_grouping(const DeviceInfo& device, const dbm_task_t* host_tasks, const Workload& work) {
  if (settings().specialize == Specialize::never || !work.scattered || work.count > kMostTasks ||
      device.local_memory < kLocalBytes || 1.0 * work.count * work.shape.m * work.shape.n < kAddsToPay)
    return false;
  // One task at random from each stretch of the list, since even steps could keep time with its loops.
  std::array<int, 8 * kSampledBlocks> seen;
  seen.fill(-1);
  const int samples = std::min(kSampledBlocks, work.count), stretch = work.count / samples;
  std::uint32_t random = 1;
  for (int i = 0; i < samples; ++i) {
    random = random * 1664525 + 1013904223;
    const int block = host_tasks[i * stretch + (random >> 16) % stretch].offset_c;
    if (std::exchange(seen[block * 2654435761U / 65536 % seen.size()], block) == block) return true;
  }
  return false;
}

GroupedTasks::GroupedTasks(Stream& stream, const Argument& tasks, KernelPath path, const Workload& work)
    : stream_(stream) {
  Kernel* const counting = grouping_kernel(stream.context(), "count_tasks", path, work);
  Kernel* const placing = grouping_kernel(stream.context(), "place_tasks", path, work);
  if (counting == nullptr || placing == nullptr) return;

  // After a failure nobody knows what the tables hold, so the memory then stays here and is freed.
  std::shared_ptr<Scratch> scratch = stream.exchange_scratch(nullptr);
  const size_t size = kTableBytes + (sizeof(dbm_task_t) + sizeof(int)) * work.count;
  if (!scratch || scratch->size < size) {
    try {
      scratch = std::make_shared<Scratch>(library().device_of(stream), std::bit_ceil(size));
    } catch (const Error&) {
      return;
    }
    stream.submit({"the grouping of a batch", {scratch->storage}},
                  [&](cl_command_queue queue, cl_event* event) {
                    const int zero = 0;
                    return clEnqueueFillBuffer(queue, scratch->storage->buffer(), &zero, sizeof zero, 0,
                                               kTableBytes, 0, nullptr, event);
                  });
  }
  const cl_int4 sizes = {{work.count, work.least_block, scratch->clear_table, 0}};
  for (Kernel* kernel : {counting, placing}) {
    annotate<&accord_annotations::narrow_launch>(tasks.buffer, tasks.origin * sizeof(int),
                                                 sizeof(dbm_task_t) * work.count);
    stream.submit({"the grouping of a batch", {tasks.storage, scratch->storage}},
                  [&](cl_command_queue queue, cl_event* event) {
                    return kernel->enqueue(queue, event, WorkSize::covering(work.count, kGroupSize),
                                           tasks.buffer, tasks.origin, scratch->storage->buffer(), sizes);
                  });
  }
  scratch->clear_table = 1 - scratch->clear_table;
  scratch_ = std::move(scratch);
  count(Counter::grouped_products, work.count);
}

GroupedTasks::~GroupedTasks() {
  if (scratch_) stream_.exchange_scratch(std::move(scratch_));
}

std::optional<Argument> GroupedTasks::list() const {
  if (!scratch_) return std::nullopt;
  return Argument{scratch_->storage, scratch_->storage->buffer(), kTableBytes / sizeof(int)};
}

}  // namespace accord::impl
