#include "runner/pool.hpp"

#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace accord::check {

void run_in_order(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                  const std::function<bool(std::size_t)>& finished) {
  std::vector<std::packaged_task<void()>> tasks;
  std::vector<std::future<void>> results;
  for (std::size_t i = 0; i < count; ++i)
    results.push_back(tasks.emplace_back([&work, i] { work(i); }).get_future());

  std::atomic<std::size_t> next = 0;
  // With one thread, the work stays on this one, where a debugger expects it.
  std::vector<std::jthread> pool(threads > 1 ? threads : 0);
  for (std::jthread& thread : pool) {
    thread = std::jthread([&](const std::stop_token& stop) {
      for (std::size_t i = next++; i < count && !stop.stop_requested(); i = next++) tasks[i]();
    });
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (pool.empty()) tasks[i]();
    results[i].get();
    if (!finished(i)) break;
  }
}

}  // namespace accord::check
