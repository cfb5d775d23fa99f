#include "harness/timers.hpp"

#include <accord/acc.h>

#include <map>
#include <mutex>
#include <thread>

#include "harness/check.hpp"

namespace accord::check {
namespace {

struct Timers {
  std::mutex mutex;
  int started = 0;
  int running = 0;
  std::vector<std::string> misuse;
  std::map<std::thread::id, std::vector<int>> nested;  // the running timers of each thread

  void complain(std::string message) {
    if (misuse.size() < 3) misuse.push_back(std::move(message));
  }
};

// Never destroyed, since a backend may time its exit handlers.
Timers& timers() {
  static auto* const instance = new Timers;
  return *instance;
}

}  // namespace

bool timers_were_called() {
  const std::lock_guard lock(timers().mutex);
  return timers().started > 0;
}

void expect_timers_paired() {
  const std::lock_guard lock(timers().mutex);
  for (const std::string& message : timers().misuse) ADD_FAILURE() << message;
  EXPECT_THAT(timers().running, Eq(0)) << "timers that were started and not stopped";
  if (timers().started == 0) not_applicable("the backend did not call the timing callbacks");
}

}  // namespace accord::check

extern "C" [[gnu::visibility("default")]] void c_dbcsr_timeset(const char** routineN, const int* routineN_len,
                                                               int* handle) {
  auto& state = accord::check::timers();
  const std::lock_guard lock(state.mutex);
  if (routineN == nullptr || *routineN == nullptr || routineN_len == nullptr || *routineN_len <= 0 ||
      handle == nullptr) {
    return state.complain("c_dbcsr_timeset got no name, no length or no place for the handle");
  }
  *handle = ++state.started;
  ++state.running;
  state.nested[std::this_thread::get_id()].push_back(*handle);
}

extern "C" [[gnu::visibility("default")]] void c_dbcsr_timestop(const int* handle) {
  auto& state = accord::check::timers();
  const std::lock_guard lock(state.mutex);
  std::vector<int>& handles = state.nested[std::this_thread::get_id()];
  if (handle == nullptr || handles.empty() || handles.back() != *handle) {
    return state.complain(
        fmt::format("c_dbcsr_timestop got handle {}, which is not this thread's innermost timer",
                    handle != nullptr ? std::to_string(*handle) : "NULL"));
  }
  handles.pop_back();
  --state.running;
}
