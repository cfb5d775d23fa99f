// Happens-before among the calls of a program so far: on the device, and between the host's threads.
#pragma once

#include <map>

#include "programs/program.hpp"

namespace accord::check {

// A command, as the tick that it got on its stream's lane. A stream that is destroyed while busy keeps its
// lane.
struct Tick {
  int lane = 0;
  int count = 0;
};

class History {
 public:
  explicit History(const Program& program) : program_(program) {}

  // Takes the next call, and returns the calls of other threads that it has to follow.
  CallOfEachThread add(const Step& call);

  bool has_stream(int stream) const { return streams_.contains(stream); }
  bool has_event(int event) const { return events_.contains(event); }
  bool has_buffer(int buffer) const { return buffers_.contains(buffer); }
  std::vector<int> streams() const;
  std::vector<int> events() const;
  std::vector<int> buffers() const;

  // The latest commands that an access must not race with.
  std::vector<Tick> conflicts(Step::Place place, bool writes) const;
  // The targets of downloads that the thread has newly learnt to be complete, latest first.
  std::vector<Step::Place> take_arrivals(int thread);

  // Whether the thread knows that the command has finished, or can hear it from another, which it then does.
  bool host_knows(int thread, Tick command);
  bool stream_follows(int stream, Tick command) const;
  Tick last_command(int stream) const;
  std::optional<int> stream_of(Tick command) const;
  std::optional<Tick> record_of(int event) const;
  bool outlived_its_stream(int event) const { return events_.at(event).outlived_its_stream; }
  // An event whose record covers the command.
  std::optional<int> event_behind(Tick command) const;

 private:
  // How many commands of each lane have finished.
  struct Clock {
    std::vector<int> counts;
    bool covers(Tick tick) const;
    void advance(Tick tick);
    void merge(const Clock& other);
  };
  // The calls that change an object follow all earlier ones on it, and the others only the latest change.
  struct Object {
    CallOfEachThread changed = kNoCalls;
    CallOfEachThread used = kNoCalls;
  };
  struct StreamState : Object {
    Tick last;
    Clock clock;
    CallOfEachThread fed = kNoCalls;
  };
  struct EventState : Object {
    std::optional<Tick> record;
    Clock clock;
    bool outlived_its_stream = false;
  };
  struct Access {
    Step::Place place;
    bool writes;
    int thread;
    int call;
    std::optional<Tick> command;  // none if it took effect in its call
  };
  struct BufferState : Object {
    std::vector<Access> accesses;
  };
  struct Download {
    Step::Place place;
    Tick command;
    std::array<bool, kTeamSize> seen_by = {};
    int waits_since_seen = 0;
  };
  struct Host {
    Clock clock;
    CallOfEachThread learnt_in = kNoCalls;
  };

  void use(Object& object, bool changes);
  void add_stream_use(const Step& call);
  void add_event_use(const Step& call);
  void add_accesses(const Step& call);
  void add_order(const Step& call);
  void end_stream(int stream);

  const Program& program_;
  std::map<int, StreamState> streams_;
  std::map<int, EventState> events_;
  std::map<int, BufferState> buffers_;
  // Those that hold a stream, an event or a buffer, and then its successor.
  std::map<std::pair<int, int>, Object> variables_;
  std::array<Host, kTeamSize> hosts_;
  Clock submitted_;
  // Each with the call that freed it. A stream that takes it over covers the old one, so it has to come
  // later.
  std::vector<std::pair<int, CallOfEachThread>> free_lanes_;
  std::vector<Download> downloads_;
  CallOfEachThread fed_ = kNoCalls;
  CallOfEachThread marked_ = kNoCalls;
  // Of the call that is being added.
  int number_ = -1;
  int thread_ = 0;
  CallOfEachThread after_ = kNoCalls;
};

}  // namespace accord::check
