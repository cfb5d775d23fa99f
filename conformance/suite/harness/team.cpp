#include "harness/team.hpp"

#include <fmt/format.h>

#include <atomic>
#include <deque>
#include <exception>
#include <latch>
#include <thread>
#include <vector>

#include "harness/verdict.hpp"

// Declared here because the linter's compiler has no <omp.h>.
extern "C" {
int omp_get_thread_num();
int omp_get_num_threads();
int omp_get_max_threads();
void omp_set_num_threads(int);
void omp_set_dynamic(int);
}

namespace accord::check {
namespace {

class FirstException {
 public:
  void guard(const ThreadWork& work, int thread) {
    try {
      if (!caught_) work(thread);
    } catch (...) {
      if (!caught_.exchange(true)) exception_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (caught_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<bool> caught_ = false;
  std::exception_ptr exception_;
};

}  // namespace

void in_team(std::initializer_list<ThreadWork> phases, int size) {
  FirstException first;
  std::atomic<bool> complete = true;
  omp_set_dynamic(0);
#pragma omp parallel num_threads(size)
  for (const ThreadWork& phase : phases) {
    if (omp_get_num_threads() != size) complete = false;
#pragma omp barrier
    if (complete) first.guard(phase, omp_get_thread_num());
  }
  if (!complete) blocked(fmt::format("OpenMP does not give a team of {} threads", size));
  first.rethrow();
}

void with_default_team_size(int size, const std::function<void()>& work) {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(size);
  work();
  omp_set_num_threads(usual);
}

void take_turns(const std::vector<Turn>& turns) {
  FirstException first;
  std::deque<std::latch> ended;
  while (ended.size() < turns.size()) ended.emplace_back(1);
  in_team([&](int thread) {
    for (std::size_t i = 0; i < turns.size(); ++i) {
      if (turns[i].thread != thread) continue;
      if (i > 0) ended[i - 1].wait();
      first.guard([&](int) { turns[i].work(); }, thread);
      ended[i].count_down();
    }
  });
  first.rethrow();
}

void in_plain_threads(int count, const ThreadWork& work) {
  FirstException first;
  std::latch start(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int thread = 0; thread < count; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      first.guard(work, thread);
    });
  }
  for (std::thread& thread : threads) thread.join();
  first.rethrow();
}

}  // namespace accord::check
