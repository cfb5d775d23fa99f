// A few calls that a program makes again and again beside the work that is watched, so that counters run on,
// and rings and tables come round to where that work is.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// The objects of the watched work. Streams and events from the spare ones on are the chore's own.
struct Scene {
  int held;
  int waiting;
  int event;
  int spare_stream;
  int spare_event;
  // A device buffer that nothing else uses.
  int spare_buffer;
  int thread = kSerial;
};

struct Chore {
  enum class On { held, waiting, spare, several };
  struct Call {
    // None stands for a small command.
    std::optional<Op> op;
    On stream = On::spare;
    // `held` is the watched event.
    On event = On::spare;
  };
  std::vector<Call> calls;
  // Tables of such objects are long, and the calls are cheap.
  bool is_light = false;
  // It waits for the held stream, so it has to come before the hold.
  bool drains = false;

  // As many as outlast so many rounds.
  int holds_for(int rounds) const { return rounds * static_cast<int>(calls.size()) / 25; }
  void add_to(Drafter& drafter, const Scene& scene, int rounds) const;
};

// Those that the drafter has the operations for.
std::vector<Chore> chores_of(const Drafter& drafter);

}  // namespace accord::check
