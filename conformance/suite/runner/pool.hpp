#pragma once

#include <cstddef>
#include <functional>

namespace accord::check {

// Runs work(0) to work(count - 1) on up to `threads` threads, and calls finished(i) on this thread, in order.
// No more work starts once finished returns false. An exception from work(i) is thrown in place of
// finished(i).
void run_in_order(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                  const std::function<bool(std::size_t)>& finished);

}  // namespace accord::check
