// How checkers and the tracer follow the simulation, which knows none of them.
#pragma once

#include "config/settings.hpp"

namespace accord::mock {

struct Storage;
struct Command;
struct Queue;

// On whose behalf the host waits. A library's own waits order nothing of its caller's.
enum class Waiter { caller, library };

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void allocated(Storage&) {}
  virtual void freed(const Storage&) {}
  // Host memory of a front end's, such as the copy behind a mapping, is about to go.
  virtual void discarded(const std::byte*, std::size_t) {}

  // These four come from a library's annotations. A null queue stands for all of the device's.
  virtual void handed_out(Storage&, const std::byte*, std::size_t) {}
  virtual void taken_back(const Storage&, const std::byte*) {}
  virtual void staging(const std::byte*, std::size_t) {}
  virtual void caller_waited(Queue*, int /*device*/) {}

  // Its dependencies and accesses are known. They are dropped after finished().
  virtual void accepted(Command&) {}
  // Around the moment at which its data moves.
  virtual void applying(Command&) {}
  virtual void applied(Command&) {}
  virtual void finished(Command&) {}

  // The host has learned that the command has finished, by a wait, a query or a callback.
  virtual void seen(Command&, Waiter) {}
  // The latest wait of a library was one that drivers make, although their API does not promise it.
  virtual void waited_by_chance() {}
  // As seen(), for all commands of the queue.
  virtual void drained(Queue&, Waiter) {}
  // The calling thread was blocked in `call` from `since` until now, when the command let it go on.
  virtual void waited(const Command&, const char* /*call*/, Nanoseconds /*since*/) {}
  // The lock is about to be released.
  virtual void program_resumes() {}
};

}  // namespace accord::mock
