#include "harness/filler.hpp"

#include <algorithm>
#include <cmath>

#include "harness/check.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

struct FillerLevel {
  std::size_t size;
  int count;
};

// From a hundred microseconds on a CPU to some ten milliseconds on the fastest GPUs. Several pieces leave
// gaps in which a device with one engine can run another stream's command.
constexpr std::array<FillerLevel, 14> kFillerLevels = {{{kMiB / 2, 4},
                                                        {kMiB, 4},
                                                        {2 * kMiB, 4},
                                                        {4 * kMiB, 4},
                                                        {8 * kMiB, 4},
                                                        {16 * kMiB, 4},
                                                        {16 * kMiB, 8},
                                                        {16 * kMiB, 16},
                                                        {32 * kMiB, 16},
                                                        {64 * kMiB, 16},
                                                        {64 * kMiB, 32},
                                                        {64 * kMiB, 64},
                                                        {64 * kMiB, 128},
                                                        {64 * kMiB, 256}}};
constexpr int kLastLevel = kFillerLevels.size() - 1;
// 256 MiB, which takes a core ten milliseconds or more.
constexpr int kFirstLongLevel = 7;
// A hold this long outlasts the calls under test by far. Short filler never counts as long, because then it
// was the host that was held up.
constexpr double kLongHoldSeconds = 0.25;
// The link to the host is far slower than work within the device.
constexpr int kMaxUploads = 16;
// Later levels add no uploads, and would leave the next kind of filler far too long.
constexpr int kLastLevelOfUploads = 9;

constexpr std::size_t kSignalSize = 64;
constexpr Byte kArrived = 0xA7;

std::size_t largest_piece_on(Backend& backend) {
  if (backend.job().on_mock) return 64 * kKiB;
  try {
    const std::optional<MemoryInfo> info = backend.memory_info();
    return info ? std::max(info->total / 32, kMiB) : SIZE_MAX;
  } catch (const std::runtime_error&) {
    return SIZE_MAX;
  }
}

}  // namespace

Filler::Slot::Slot(Backend& backend, std::size_t size)
    : from(backend, size),
      to(backend, size),
      signal(backend, Bytes(kSignalSize, kArrived)),
      witness(backend, kSignalSize) {
  // Touched now, so that a driver that allocates on first use does not do it in the middle of a trial.
  for (const DeviceMemory* memory : {&from, &to})
    backend.zero(memory->data(), 0, size, backend.setup_stream());
  backend.sync_stream(backend.setup_stream());
}

Filler::Mark::Mark(Backend& backend)
    : values(backend, patched(Bytes(2 * kSignalSize, 1), kSignalSize, Bytes(kSignalSize, 2))),
      place(backend, Bytes(kSignalSize, 1)),
      seen(backend, kSignalSize) {}

Filler::Slot& Filler::next_slot() {
  const std::size_t size = piece_size();
  if (used_ == 0 && !slots_.empty() && slots_.front().to.size() < size) slots_.clear();
  if (used_ == slots_.size()) slots_.emplace_back(backend_, used_ == 0 ? size : slots_.front().to.size());
  Slot& slot = slots_[used_];
  if (kind_ == Kind::uploads && !slot.pinned) slot.pinned.emplace(backend_, Bytes(slot.to.size(), 1));
  return slot;
}

void Filler::prepare() {
  const std::lock_guard lock(mutex_);
  next_slot();
}

Filler::Slot& Filler::take_slot(const Stream& stream) {
  Slot& slot = next_slot();
  ++used_;
  slot.stream = stream.handle();
  slot.watched = false;
  return slot;
}

void Filler::hold_nothing(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  take_slot(stream);
}

Filler::Slot& Filler::queue_filler(const Stream& stream, bool marked) {
  const std::lock_guard lock(mutex_);
  marked = marked && used_ == 0;
  if (marked && !mark_) mark_.emplace(backend_);
  if (marked && !overtaker_) overtaker_.emplace(backend_);
  Slot& slot = take_slot(stream);
  const std::size_t size = piece_size();
  for (int piece = 0; piece < piece_count(); ++piece) {
    if (marked && piece + 1 == piece_count()) {
      mark_->latest = 1 - mark_->latest;
      stream.copy(mark_->place, mark_->values.part(mark_->latest * kSignalSize, kSignalSize));
    }
    if (kind_ == Kind::copies) stream.copy(slot.to, slot.from.part(0, size));
    if (kind_ == Kind::memsets) stream.zero(slot.to.part(0, size));
    if (kind_ == Kind::uploads) stream.upload(slot.to, slot.pinned->part(0, size));
  }
  return slot;
}

void Filler::hold(const Stream& stream) { queue_filler(stream, false); }

void Filler::hold_marked(const Stream& stream) { queue_filler(stream, true); }

void Filler::hold_watched(const Stream& stream) {
  Slot& slot = queue_filler(stream, false);
  slot.witness.assign(Bytes(kSignalSize, 0));
  slot.watched = true;
  stream.download(slot.witness, slot.signal);
}

bool Filler::holding() const {
  const std::lock_guard lock(mutex_);
  return std::any_of(slots_.begin(), slots_.begin() + used_, [](const Slot& slot) {
    return slot.watched && *static_cast<const volatile Byte*>(slot.witness.data()) != kArrived;
  });
}

void Filler::read_mark(bool wait) {
  const std::lock_guard lock(mutex_);
  const UnreportedRace race(backend_.job());
  mark_->seen.assign(Bytes(kSignalSize, 0));
  overtaker_->download(mark_->seen, mark_->place);
  if (wait) overtaker_->sync();
}

bool Filler::was_overtaken() {
  overtaker_->sync();
  const Byte value_before = mark_->latest == 0 ? 2 : 1;
  return mark_->seen.bytes() == Bytes(kSignalSize, value_before);
}

void Filler::settle() {
  for (; used_ > 0; --used_) {
    void* stream = slots_[used_ - 1].stream;
    stream != nullptr ? backend_.sync_stream(stream) : backend_.sync_device();
  }
}

void Filler::forget(const Stream& stream) {
  for (Slot& slot : slots_) slot.stream = slot.stream == stream.handle() ? nullptr : slot.stream;
}

bool Filler::lengthen(double seconds_of_last_hold, int steps) {
  // On the mock it is the schedule that holds work back, not its length.
  if (backend_.job().on_mock) return false;
  // A GPU shares a few hardware queues among its streams, and the next stream gets another.
  if (overtaker_) overtaker_ = Stream(backend_);
  const int last = kind_ == Kind::uploads ? kLastLevelOfUploads : kLastLevel;
  if (level_ >= last || (level_ >= kFirstLongLevel && seconds_of_last_hold > kLongHoldSeconds)) return false;
  level_ = std::min(level_ + steps, last);
  return true;
}

void Filler::shorten() {
  level_ = std::max(level_ - 1, least_level_);
  measured_count_.reset();
}

void Filler::make_long() {
  if (backend_.job().on_mock) return;
  least_level_ = kFirstLongLevel;
  level_ = std::max(level_, least_level_);
}

void Filler::make_last(double seconds) {
  // CUDA's queues end near a thousand commands.
  constexpr int kTimedPieces = 4, kMostPieces = 600;
  if (backend_.job().on_mock) return;
  kind_ = Kind::uploads, level_ = kFirstLongLevel + 1, measured_count_ = kTimedPieces;
  const Stream stream(backend_);
  prepare();
  double shortest = INFINITY;
  for (int round = 0; round < 3; ++round) {
    const Stopwatch stopwatch;
    hold(stream), settle();
    shortest = std::min(shortest, stopwatch.seconds());
  }
  measured_count_ =
      static_cast<int>(std::clamp<double>(kTimedPieces * seconds / shortest, kTimedPieces, kMostPieces));
}

void Filler::change_kind() {
  kind_ = static_cast<Kind>((static_cast<int>(kind_) + 1) % kKinds);
  measured_count_.reset();
}

int Filler::level() const {
  // A level that is long already gains nothing.
  return margin_ && level_ < kFirstLongLevel ? std::clamp(level_ + 2, kFirstLongLevel - 2, kFirstLongLevel)
                                             : level_;
}

std::size_t Filler::piece_size() {
  if (largest_piece_ == 0) largest_piece_ = largest_piece_on(backend_);
  return std::min(kFillerLevels[level()].size, largest_piece_);
}

int Filler::piece_count() const {
  if (measured_count_) return *measured_count_;
  return std::min(kFillerLevels[level()].count, kind_ == Kind::uploads ? kMaxUploads : INT32_MAX);
}

std::string Filler::description() {
  return fmt::format("{} {} of {}", piece_count(),
                     std::array{"device copies", "memsets", "uploads"}[static_cast<int>(kind_)],
                     support::format_bytes(piece_size()));
}

}  // namespace accord::check
