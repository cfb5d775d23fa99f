#include "runtime/exit.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "runtime/background.hpp"
#include "runtime/counters.hpp"
#include "runtime/messages.hpp"
#include "runtime/settings.hpp"
#include "runtime/state.hpp"

namespace accord::impl {
namespace {

constexpr auto kExitPatience = std::chrono::seconds(30);

std::atomic<pid_t> owning_process = 0;
std::atomic<bool> quiesced = false;

/// A CPU driver compiles and runs queued work in this process, and crashes if its compiler is destroyed
/// meanwhile. Other drivers are left alone: they cope, and a hung GPU must not hold up the exit.
void await_cpu_work(Device& device) {
  const auto deadline = std::chrono::steady_clock::now() + kExitPatience;
  for (const std::shared_ptr<Stream>& stream : device.streams()) {
    for (stream->poll(); !stream->idle() && std::chrono::steady_clock::now() < deadline; stream->poll()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

void quiesce() {
  // A forked child has the parent's lists but none of its driver threads.
  if (owning_process != getpid() || quiesced.exchange(true)) return;
  LibraryState* const state = started_library;
  if (state == nullptr) return;
  stop_background();
  try {
    for (Device& device : state->devices()) {
      if (device.info().is_cpu) await_cpu_work(device);
      if (settings().tidy_exit)
        device.release_own_objects();  // The offload interface has no finalize to do it.
    }
  } catch (const Error& error) {
    say(text("at exit: ", error.what()));
  }
}

/// exit() destroys its caller's thread-local objects before it runs any handler or static destructor. That
/// is the last moment at which the drivers are known to be whole.
struct MainThreadWatch {
  ~MainThreadWatch() { quiesce(); }
};

void watch_main_thread() {
  if (gettid() != getpid()) return;
  thread_local const MainThreadWatch watch;
}

[[gnu::constructor]] void watch_loading_thread() { watch_main_thread(); }

}  // namespace

void prepare_for_exit() {
  owning_process = getpid();
  watch_main_thread();
  std::atexit([] {
    quiesce();  // For an exit from another thread. The drivers' earlier handlers have yet to run.
    if (settings().verbose && owning_process == getpid()) print_counters();
  });
}

}  // namespace accord::impl
