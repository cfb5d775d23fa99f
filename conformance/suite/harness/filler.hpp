// The interfaces have no gate that holds a stream back, so a check queues work that takes time instead.
#pragma once

#include <deque>
#include <mutex>

#include "harness/objects.hpp"

namespace accord::check {

class Filler {
 public:
  // Queues filler. Holds are independent of each other until the next settle().
  void hold(const Stream& stream);
  // The same, followed by a small download whose arrival proves that the filler has finished.
  void hold_watched(const Stream& stream);
  // Whether some watched hold has not been seen to finish. Makes no backend call.
  bool holding() const;
  bool in_use() const { return used_ > 0; }
  // Waits for the streams that were held.
  void settle();
  // Call it before destroying a held stream.
  void forget(const Stream& stream);

  // Makes later holds about four times as long. Returns false if there is no point, because the largest
  // size is reached, a run that took this many seconds was already long, or the device is the mock.
  bool lengthen(double seconds_of_last_run);
  // For a check with no control run to calibrate by.
  void lengthen_to(std::size_t piece) {
    for (bool longer = true; longer && piece_size() < piece;) longer = lengthen(0);
  }
  // Switches to another kind of work, which may occupy another engine.
  void change_kind() { kind_ = (kind_ + 1) % kKinds; }
  // The size of one piece of the filler.
  std::size_t piece_size() const;
  std::string description() const;

  static constexpr int kKinds = 3;

 private:
  struct Slot {
    explicit Slot(std::size_t size);

    DeviceMemory from;
    DeviceMemory to;
    std::optional<HostMemory> pinned;
    DeviceMemory signal;
    HostMemory witness;
    void* stream = nullptr;
    bool watched = false;
  };

  Slot& queue_filler(const Stream& stream);

  mutable std::mutex mutex_;
  std::deque<Slot> slots_;
  std::size_t used_ = 0;
  int level_ = 0;
  bool long_enough_ = false;
  int kind_ = 0;
};

}  // namespace accord::check
