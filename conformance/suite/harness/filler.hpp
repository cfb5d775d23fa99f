// The interfaces have no gate that holds a stream back, so a check queues work that takes time instead.
#pragma once

#include <deque>
#include <mutex>

#include "harness/objects.hpp"

namespace accord::check {

class Filler {
 public:
  explicit Filler(Backend& backend) : backend_(backend) {}

  Backend& backend() const { return backend_; }
  // Allocates what the next hold needs, which that hold would otherwise do.
  void prepare();
  // Queues filler. Holds are independent of each other until the next settle().
  void hold(const Stream& stream);
  // The same, followed by a small download whose arrival proves that the filler has finished.
  void hold_watched(const Stream& stream);
  // Whether some watched hold has not been seen to finish. Makes no backend call.
  bool holding() const;
  // The same as hold(), with a mark before the last piece. Only the first hold gets one.
  void hold_marked(const Stream& stream);
  // Queues a read of the mark on another stream. Waiting for it would cost a busy host its turn on the core,
  // but some backends start no work before a wait, or have no thread to spare for it.
  void read_mark(bool wait);
  // Whether that read got there first. If so, work that nothing orders could pass the held stream.
  bool was_overtaken();

  // Only has settle() wait for the stream.
  void hold_nothing(const Stream& stream);
  // Waits for the streams that were held.
  void settle();
  // Call it before destroying a held stream.
  void forget(const Stream& stream);

  // Makes later holds twice as long for each step. Returns false if there is no point, because the largest
  // size is reached, a hold that lasted this many seconds was already long, or the device is the mock.
  bool lengthen(double seconds_of_last_hold, int steps = 1);
  void shorten();
  // With a margin, short holds are up to four times as long, and no shorter than a few time slices.
  void set_margin(bool wanted) { margin_ = wanted; }
  // From now on a hold outlasts a time slice of a busy host even on the fastest CPU device.
  void make_long();
  // Until it is shortened or changes its kind, a hold takes about this long, by measurement, even on a GPU
  // that copies terabytes a second.
  void make_last(double seconds);
  // Switches to another kind of work, which may occupy another engine.
  void change_kind();
  std::string description();

  static constexpr int kKinds = 3;

 private:
  enum class Kind { copies, memsets, uploads };

  struct Slot {
    Slot(Backend& backend, std::size_t size);

    DeviceMemory from;
    DeviceMemory to;
    std::optional<HostMemory> pinned;
    DeviceMemory signal;
    HostMemory witness;
    void* stream = nullptr;
    bool watched = false;
  };

  // The mark gets each of two values in turn, so that it needs no reset.
  struct Mark {
    explicit Mark(Backend& backend);

    DeviceMemory values;
    DeviceMemory place;
    HostMemory seen;
    int latest = 0;
  };

  Slot& next_slot();
  Slot& take_slot(const Stream& stream);
  Slot& queue_filler(const Stream& stream, bool marked);
  int level() const;
  std::size_t piece_size();
  int piece_count() const;

  Backend& backend_;
  mutable std::mutex mutex_;
  std::deque<Slot> slots_;
  std::optional<Mark> mark_;
  std::optional<Stream> overtaker_;
  std::size_t used_ = 0;
  std::size_t largest_piece_ = 0;
  int level_ = 0;
  int least_level_ = 0;
  std::optional<int> measured_count_;
  bool margin_ = false;
  Kind kind_ = Kind::copies;
};

}  // namespace accord::check
