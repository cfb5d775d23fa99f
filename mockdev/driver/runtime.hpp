// The state of the driver, and the one lock that guards it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "core/journal.hpp"
#include "core/simulator.hpp"

namespace accord::mock {

class Survey;

struct Runtime {
  explicit Runtime(const std::string& folder);

  // Runs the program's callbacks, with the lock released around each.
  void deliver();
  // Sleeps with the lock released, until another thread ends a call or a short while has passed.
  void doze();
  bool has_other_threads() const;
  // Notes that the program has a callback to come, which it may await without any further call.
  void expect_callback();
  // Sets `exiting` before the static objects that exist by now are destroyed.
  void watch_for_exit();

  std::mutex mutex;
  const Settings settings;
  const bool verbose;
  Journal journal;
  Ledger& ledger;
  std::vector<Observer*> observers;
  Mailbox mailbox;
  Faults faults;
  Memory memory;
  Simulator simulator;

  Survey* survey = nullptr;

  std::uint64_t calls = 0;
  int callbacks_expected = 0;
  int callbacks_running = 0;
  int dozing = 0;
  bool has_idle_thread = false;
  bool forked = false;
  std::atomic<bool> exiting = false;
  // On the heap, so that a forked child can abandon one that has waiters.
  std::condition_variable_any* changed = new std::condition_variable_any;
};

// Never destroyed, since programs make calls from their own exit handlers.
Runtime& runtime();

// Holds the lock. On its way out it delivers the callbacks that have become due.
class Locked {
 public:
  explicit Locked(const char* call);
  ~Locked();
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;

 private:
  const char* outer_call_;
};

// The OpenCL function that this thread is in.
const char* current_call();
// Whether that call was made by one of the program's callbacks.
bool inside_callback();

}  // namespace accord::mock
