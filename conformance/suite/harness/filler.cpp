#include "harness/filler.hpp"

#include <algorithm>

#include "harness/api.hpp"
#include "harness/check.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

struct FillerLevel {
  std::size_t size;
  int count;
};

// From a few hundred microseconds on a CPU to some ten milliseconds on the fastest GPUs. Several pieces
// leave gaps in which a device with one engine can run another stream's command.
constexpr std::array<FillerLevel, 7> kFillerLevels = {{{1 * MiB, 4},
                                                       {4 * MiB, 4},
                                                       {16 * MiB, 4},
                                                       {32 * MiB, 8},
                                                       {64 * MiB, 16},
                                                       {64 * MiB, 64},
                                                       {64 * MiB, 256}}};
constexpr std::array<const char*, Filler::kKinds> kFillerKinds = {"device copies", "memsets", "uploads"};

// A run this long outlasts the calls under test by far. Short filler never counts as long, because then it
// was the host that was held up.
constexpr double kLongRunSeconds = 0.15;
constexpr int kFirstLongLevel = 3;

constexpr Byte kArrived = 0xA7;

std::size_t largest_piece() {
  static const std::size_t largest = [] {
    if (job().on_mock) return 64 * KiB;
    try {
      const std::optional<MemoryInfo> info = runtime().memory_info();
      return info ? std::max(info->total / 32, MiB) : SIZE_MAX;
    } catch (const std::runtime_error&) {
      return SIZE_MAX;
    }
  }();
  return largest;
}

}  // namespace

Filler::Slot::Slot(std::size_t size) : from(size), to(size), signal(Bytes(8, kArrived)), witness(8) {
  // Touched now, so that a driver that allocates on first use does not do it in the middle of a trial.
  for (const DeviceMemory* memory : {&from, &to})
    runtime().zero(memory->data(), 0, size, runtime().setup_stream());
  runtime().sync_stream(runtime().setup_stream());
}

Filler::Slot& Filler::queue_filler(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  if (used_ == slots_.size()) slots_.emplace_back(piece_size());
  Slot& slot = slots_[used_++];
  slot.stream = stream.handle();
  slot.watched = false;
  if (kind_ == 2 && !slot.pinned) slot.pinned.emplace(Bytes(piece_size(), 1));
  // Uploads are far slower than work within the device.
  const int count = kind_ == 2 ? std::min(kFillerLevels[level_].count, 16) : kFillerLevels[level_].count;
  for (int piece = 0; piece < count; ++piece) {
    if (kind_ == 0) stream.copy(slot.to, slot.from);
    if (kind_ == 1) stream.zero(slot.to);
    if (kind_ == 2) stream.upload(slot.to, *slot.pinned);
  }
  return slot;
}

void Filler::hold(const Stream& stream) { queue_filler(stream); }

void Filler::hold_watched(const Stream& stream) {
  Slot& slot = queue_filler(stream);
  slot.witness.assign(Bytes(8, 0));
  slot.watched = true;
  stream.download(slot.witness, slot.signal);
}

bool Filler::holding() const {
  const std::lock_guard lock(mutex_);
  return std::any_of(slots_.begin(), slots_.begin() + used_, [](const Slot& slot) {
    return slot.watched && *static_cast<const volatile Byte*>(slot.witness.data()) != kArrived;
  });
}

void Filler::settle() {
  for (; used_ > 0; --used_) {
    void* stream = slots_[used_ - 1].stream;
    stream != nullptr ? runtime().sync_stream(stream) : runtime().sync_device();
  }
}

void Filler::forget(const Stream& stream) {
  for (Slot& slot : slots_) slot.stream = slot.stream == stream.handle() ? nullptr : slot.stream;
}

bool Filler::lengthen(double seconds_of_last_run) {
  long_enough_ = long_enough_ || (level_ >= kFirstLongLevel && seconds_of_last_run > kLongRunSeconds);
  // On the mock it is the schedule that holds work back, not its length.
  if (long_enough_ || job().on_mock || level_ + 1 == static_cast<int>(kFillerLevels.size())) return false;
  ++level_;
  if (!slots_.empty() && slots_.front().from.size() != piece_size()) slots_.clear();
  return true;
}

std::size_t Filler::piece_size() const { return std::min(kFillerLevels[level_].size, largest_piece()); }

std::string Filler::description() const {
  return fmt::format("{} {} of {}", kFillerLevels[level_].count, kFillerKinds[kind_],
                     support::format_bytes(piece_size()));
}

}  // namespace accord::check
