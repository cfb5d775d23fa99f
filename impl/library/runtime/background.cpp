#include "runtime/background.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace accord::impl {
namespace {

struct Background {
  std::mutex mutex;
  std::condition_variable became_idle;
  std::deque<std::function<void()>> jobs;
  bool running = false;
  bool stopped = false;
};

Background& background() {
  static auto* const instance = new Background;
  return *instance;
}

void work_off_jobs() {
  Background& state = background();
  std::unique_lock lock(state.mutex);
  while (!state.jobs.empty() && !state.stopped) {
    std::function<void()> job = std::move(state.jobs.front());
    state.jobs.pop_front();
    lock.unlock();
    job();
    job = nullptr;  // What it holds may call the driver as it goes.
    lock.lock();
  }
  state.running = false;
  state.became_idle.notify_all();
}

}  // namespace

void run_in_background(std::function<void()> job) {
  Background& state = background();
  const std::lock_guard lock(state.mutex);
  if (state.stopped) return;
  if (!state.running) std::thread(work_off_jobs).detach();
  state.running = true;
  state.jobs.push_back(std::move(job));
}

void finish_background() {
  Background& state = background();
  std::unique_lock lock(state.mutex);
  state.became_idle.wait(lock, [&] { return !state.running; });
}

void stop_background() {
  {
    const std::lock_guard lock(background().mutex);
    background().stopped = true;
  }
  finish_background();
}

}  // namespace accord::impl
