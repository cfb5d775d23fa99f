// How checkers and the tracer follow the simulation, which knows none of them.
#pragma once

#include "config/settings.hpp"

namespace accord::mock {

struct Storage;
struct Command;
struct Queue;

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void allocated(Storage&) {}
  virtual void freed(const Storage&) {}

  // Its dependencies and accesses are known. They are dropped after finished().
  virtual void accepted(Command&) {}
  // Around the moment at which its data moves.
  virtual void applying(Command&) {}
  virtual void applied(Command&) {}
  virtual void finished(Command&) {}

  // The host has learned that the command has finished, by a wait, a query or a callback.
  virtual void seen(Command&) {}
  // The same, for all commands of the queue.
  virtual void drained(Queue&) {}
  // The calling thread was blocked in `call` from `since` until now, when the command let it go on.
  virtual void waited(const Command&, const char* /*call*/, Nanoseconds /*since*/) {}
};

}  // namespace accord::mock
