// Running part of a check on several threads. An exception on any of them reaches the caller.
#pragma once

#include <functional>
#include <vector>

namespace accord::check {

inline constexpr int kTeamSize = 4;

using ThreadWork = std::function<void(int thread)>;

// One OpenMP parallel region that runs the phases in turn, with a barrier before each.
void in_team(std::initializer_list<ThreadWork> phases, int size = kTeamSize);
inline void in_team(const ThreadWork& work) { in_team({work}); }

inline ThreadWork only_on(int chosen, const std::function<void()>& work) {
  return [=](int thread) {
    if (thread == chosen) work();
  };
}

// As with OMP_NUM_THREADS, but only during the work.
void with_default_team_size(int size, const std::function<void()>& work);

struct Turn {
  int thread;
  std::function<void()> work;
};

// One OpenMP parallel region in which each turn starts when the one before has ended. Only those two threads
// have to get a core for that, where a barrier needs all of them.
void take_turns(const std::vector<Turn>& turns);

// Threads that OpenMP knows nothing about, released together.
void in_plain_threads(int count, const ThreadWork& work);

}  // namespace accord::check
