#include "host/machine.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "checkers/blocked_signals.hpp"
#include "checkers/hazards.hpp"
#include "checkers/shared_pages.hpp"
#include "checkers/survey.hpp"
#include "checkers/tracer.hpp"
#include "config/scenario.hpp"
#include "core/pending_writes.hpp"
#include "support/console.hpp"
#include "support/error.hpp"

namespace accord::mock {
namespace {

using namespace std::chrono_literals;

thread_local const char* this_call = "";
thread_local int callback_depth = 0;
thread_local bool holds_lock = false;
thread_local bool in_kernel_runner = false;

Settings settings_in(const std::string& folder) {
  Settings settings;
  if (!folder.empty()) apply_scenario(support::Config::load(folder + "/" + kScenarioFile), settings);
  return settings;
}

bool switched_on(const std::string& folder, const char* name) {
  return !folder.empty() && access((folder + "/" + name).c_str(), F_OK) == 0;
}

bool inside_mock() { return holds_lock || in_kernel_runner; }

void take_lock() {
  Machine& m = machine();
  open_shared_pages();
  m.lock();
  if (!std::exchange(m.forked, false)) return;
  m.changed = new std::condition_variable_any;
  m.journal.part_from_parent();
}

void release_lock() {
  machine().unlock();
  close_shared_pages();
}

// Unlike an EntryLock, it runs no callbacks: the program is not in a call.
void run_locked(const std::function<void()>& work) {
  if (inside_mock()) return work();
  const ScriptScope script;
  take_lock();
  work();
  release_lock();
}

void before_fork() {
  if (in_kernel_runner) return;
  open_shared_pages();
  machine().mutex.lock();
  machine().journal.prepare_for_fork();
}

void after_fork() {
  if (in_kernel_runner) return;
  machine().mutex.unlock();
  close_shared_pages();
}

void after_fork_in_child() {
  Machine& child = machine();
  child.forked = true;
  child.has_idle_thread = false;
  child.callbacks_running = callback_depth;
  child.sleepers = 0;
  after_fork();
}

// A launcher may pass on only the loader's variable, and its processes must not go unrecorded.
std::string run_folder() {
  if (const char* folder = std::getenv(kRunVariable)) return folder;
  const char* vendors = std::getenv("OCL_ICD_VENDORS");
  return vendors != nullptr && switched_on(vendors, kRosterFile) ? vendors : "";
}

Machine* start_machine() {
  const std::string folder = run_folder();
  Machine* started = nullptr;
  try {
    started = new Machine(folder);
  } catch (const support::InputError& error) {
    // Running on with other settings would give a verdict about a scenario that nobody asked for.
    if (!folder.empty()) void_the_run(folder);
    support::print_error(fmt::format("accord-mock: the driver cannot start: {}\n", error.what()));
    _exit(2);
  }
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
  return started;
}

// A correct program may flush and then sleep until its callback comes. Only real time can tell that from
// a program which is merely busy, so this is the one place where real time changes what the mock does.
void run_when_idle() {
  Machine& m = machine();
  for (std::uint64_t calls_before = 0;;) {
    std::this_thread::sleep_for(250ms);
    const EntryLock lock("the idle thread");
    if (m.exiting || m.callbacks_expected == 0) {
      m.has_idle_thread = false;
      return;
    }
    if (std::exchange(calls_before, m.calls) != m.calls) continue;
    const std::uint64_t before = m.simulator.progress();
    m.simulator.drain();
    m.ledger.idle_runs += m.simulator.progress() != before ? 1 : 0;
  }
}

}  // namespace

Machine::Machine(const std::string& folder)
    : settings(settings_in(folder)),
      verbose(switched_on(folder, kVerboseSwitch)),
      journal(folder),
      ledger(journal.ledger()),
      faults(settings.seed, ledger),
      memory(settings, ledger, observers),
      simulator(settings, ledger, faults, due_callbacks, observers) {
  for (const std::string& fault : settings.faults) faults.arm(fault, FaultRecord::Origin::scenario);
  for (int device = 0; device < settings.device.count; ++device) {
    ledger.devices[device][ACCORD_MOCK_COPY_ENGINES] = settings.device.copy_engines;
  }
  if (switched_on(folder, kTraceSwitch)) observers.push_back(tracer = new Tracer(journal));
  if (switched_on(folder, kSurveySwitch)) observers.push_back(survey = new Survey(settings, journal));
  if (settings.poison == PoisonKind::nan) poison() = kNanPoison;
  if (settings.hazards.enabled)
    observers.push_back(new Hazards(settings, journal, {current_call, inside_mock, run_locked}));
  if (settings.driver.stage_blocking_writes) observers.push_back(pending_writes = new PendingWrites);
}

void Machine::lock() {
  mutex.lock();
  holds_lock = true;
}

void Machine::unlock() {
  for (Observer* observer : observers) observer->program_resumes();
  holds_lock = false;
  mutex.unlock();
}

Machine& machine() {
  static Machine& instance = *start_machine();
  return instance;
}

void Machine::run_callbacks() {
  while (!due_callbacks.empty()) {
    // It may own objects, so it is destroyed only once the lock is held again.
    const std::function<void()> callback = std::move(due_callbacks.front());
    due_callbacks.pop_front();
    ++callbacks_running;
    ++callback_depth;
    unlock();
    callback();
    lock();
    --callback_depth;
    --callbacks_running;
  }
}

void Machine::sleep_until_progress() {
  ++sleepers;
  changed->wait_for(*this, 20ms);
  --sleepers;
}

bool Machine::has_other_threads() const {
  // The folder has two links of its own, and one for each thread.
  struct stat tasks {};
  return stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink != (has_idle_thread ? 4U : 3U);
}

void Machine::watch_for_exit() {
  // Not under the lock: exit may be called from a signal handler that interrupted a call.
  if (!exiting) std::atexit([] { machine().exiting = true; });
}

void Machine::expect_callback() {
  ++callbacks_expected;
  if (has_idle_thread || exiting) return;
  // The program's signals are not for this thread.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  spare_fault_signals(all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(run_when_idle).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  has_idle_thread = true;
  watch_for_exit();
}

EntryLock::EntryLock(const char* call) : outer_call_(std::exchange(this_call, call)) { take_lock(); }

EntryLock::~EntryLock() {
  Machine& m = machine();
  // A callback's own calls leave the rest to the loop that runs it, which bounds the depth of the stack.
  if (callback_depth == 0) m.run_callbacks();
  if (m.sleepers > 0) m.changed->notify_all();
  this_call = outer_call_;
  release_lock();
}

KernelRunnerScope::KernelRunnerScope() : outer_(std::exchange(in_kernel_runner, true)) {}

KernelRunnerScope::~KernelRunnerScope() { in_kernel_runner = outer_; }

const char* current_call() { return this_call; }

Finding::Step host_step(const char* role) {
  return {role, "by the host", this_call, current_site()->frames()};
}

bool inside_callback() { return callback_depth > 0; }

}  // namespace accord::mock
