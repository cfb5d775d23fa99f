// The simulated machine, which all front ends share, and the one lock that guards it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "checkers/script_stack.hpp"
#include "core/journal.hpp"
#include "core/simulator.hpp"

namespace accord::mock {

class PendingWrites;
class Survey;
class Tracer;

struct Machine {
  explicit Machine(const std::string& folder);

  void lock();
  void unlock();
  // Runs the program's callbacks, with the lock released around each.
  void run_callbacks();
  // Sleeps with the lock released, until another thread ends a call or a short while has passed.
  void sleep_until_progress();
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
  CallbackQueue due_callbacks;
  Faults faults;
  Memory memory;
  Simulator simulator;

  Survey* survey = nullptr;
  PendingWrites* pending_writes = nullptr;  // if the profile stages blocking writes
  Tracer* tracer = nullptr;

  std::uint64_t calls = 0;
  int callbacks_expected = 0;
  int callbacks_running = 0;
  int sleepers = 0;
  bool has_idle_thread = false;
  bool forked = false;
  std::atomic<bool> exiting = false;
  // On the heap, so that a forked child can abandon one that has waiters.
  std::condition_variable_any* changed = new std::condition_variable_any;
};

// Never destroyed, since programs make calls from their own exit handlers.
Machine& machine();

// Holds the lock. On its way out it delivers the callbacks that have become due.
class EntryLock {
 public:
  explicit EntryLock(const char* call);
  ~EntryLock();
  EntryLock(const EntryLock&) = delete;
  EntryLock& operator=(const EntryLock&) = delete;

 private:
  ScriptScope script_;
  const char* outer_call_;
};

// Marks a thread that compiles or runs kernels for a call which holds the lock. A fork there is a compiler
// starting its linker, and a page fault is the kernel's: neither may take the lock again.
class KernelRunnerScope {
 public:
  KernelRunnerScope();
  ~KernelRunnerScope();
  KernelRunnerScope(const KernelRunnerScope&) = delete;
  KernelRunnerScope& operator=(const KernelRunnerScope&) = delete;

 private:
  bool outer_;
};

// The function of a front end that this thread is in.
const char* current_call();
// That call, as a step of a finding.
Finding::Step host_step(const char* role);
// Whether that call was made by one of the program's callbacks.
bool inside_callback();

}  // namespace accord::mock
