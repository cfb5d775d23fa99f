// A command has two lives. On the timeline it takes virtual time, the same under every schedule. Apart from
// that its effect is applied, at a moment that the schedule chooses. It has finished when both are over.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "core/memory.hpp"

namespace accord::mock {

struct Command;
using CommandPtr = std::shared_ptr<Command>;

enum class Engine { upload, download, compute, none };
enum class Stage { queued, submitted, running, finished };

struct Access {
  std::byte* data = nullptr;
  std::size_t size = 0;
  bool write = false;
  bool exact = true;           // otherwise the command touches an unknown part of the range
  bool by_pointer = false;     // the program named it by an address, not by a buffer
  bool staged = false;         // a library has copied these bytes aside, so the command will not touch them
  Storage* storage = nullptr;  // null for pageable memory
  std::shared_ptr<void> owner = {};  // whatever keeps the storage alive

  bool on_host() const { return storage == nullptr || storage->kind != Storage::Kind::device; }
};

struct MappedRange {
  Storage* storage;
  std::byte* data;  // in the storage, even if the host gets a copy
  std::size_t size;
  bool write;
};

// "queue 2", or with the name that the program gave it: queue 2 "panels".
std::string queue_label(const char* noun, std::uint64_t id, const std::string* name);

struct Queue {
  std::uint64_t id = 0;
  int device = 0;
  bool in_order = true;
  const char* noun = "queue";               // in its API
  std::shared_ptr<const std::string> name;  // may be null

  std::shared_ptr<void> checker_state;  // the hazard checkers'
  std::uint64_t accepted = 0;
  std::uint64_t flushed = 0;      // how many of those a flush has covered
  bool stalled_by_flush = false;  // the program has flushed since the latest command
  std::vector<CommandPtr> unsubmitted;
  CommandPtr fence;                  // unfinished, and before every later command
  std::vector<CommandPtr> unfenced;  // out of order: those after the fence, some of them finished
  std::size_t unfinished = 0;
  int failure = 0;  // of an injected fault, until a wait has reported it
  std::uint64_t failures = 0;
  int polls = 0;  // queries since the last that succeeded

  std::string label() const { return queue_label(noun, id, name.get()); }
};

struct Command {
  struct Dependency {
    CommandPtr command;
    bool named;  // in a wait list, as opposed to the order of the queue
  };
  struct Listener {
    Stage stage;
    std::function<void()> notify;
  };

  // What the front end fills in.
  CommandKind kind = CommandKind::marker;
  const char* call = "";
  std::shared_ptr<const std::string> kernel;
  std::shared_ptr<Queue> queue;  // null for a gate
  const Cost* cost = nullptr;
  std::uint64_t amount = 0;     // bytes, or work-items
  bool after_all = false;       // waits for everything before it, even out of order
  bool before_all = false;      // a barrier
  bool blocking = false;        // the call waits for it
  int usual_failure = 0;        // its code when a fault that names none, a lost device or a deadlock fails it
  std::function<int()> effect;  // returns 0 or the command's failure
  std::vector<Access> accesses;
  std::vector<Dependency> dependencies;
  std::optional<MappedRange> maps;
  std::uint64_t unmaps = 0;  // the id of the command that made the mapping

  // What the simulator keeps.
  std::uint64_t id = 0;
  std::uint64_t number = 0;  // in its queue, from 1
  Stage stage = Stage::queued;
  Engine engine = Engine::none;
  bool runnable = false;  // nothing stands between it and its effect but other runnable commands
  bool timed = false;
  bool applied = false;
  bool flips_bit = false;
  bool injected = false;  // its failure goes back to a fault
  bool upstream = false;  // it failed because a command in its wait list did
  int failure = 0;
  int unrunnable_dependencies = 0;
  int untimed_dependencies = 0;
  Nanoseconds stall = 0;  // a fault's
  Nanoseconds pause = 0;  // the driver's, which holds back its time and not its effect
  Nanoseconds work = 0;
  Nanoseconds queued_at = 0, submitted_at = 0, earliest = 0, started_at = 0, ended_at = 0;
  std::uint64_t end_rank = 0;  // in the order in which their time was over
  std::weak_ptr<Command> last_blocker;
  std::vector<Command*> dependents;
  std::vector<Listener> listeners;
  std::list<CommandPtr>::iterator place;
  std::shared_ptr<void> checker_state;  // the hazard checkers'

  bool finished() const { return stage == Stage::finished; }
  // "kernel smm" or "upload".
  std::string what() const;
  // "upload 3 on queue 1" or "user event 2".
  std::string name() const;
};

const Cost& cost_of(const TimingSettings& timing, CommandKind kind, bool pageable);

}  // namespace accord::mock
