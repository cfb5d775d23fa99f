// One thread for work that callers need not wait for. It exists only while there is some.
#pragma once

#include <functional>

namespace accord::impl {

/// The job must not throw, and may be dropped unrun.
void run_in_background(std::function<void()> job);

/// Waits for all jobs so far.
void finish_background();

/// Waits for the running job, and drops all others from now on.
void stop_background();

}  // namespace accord::impl
