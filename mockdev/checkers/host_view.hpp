// What the checkers need to know of the program's threads, which are the host layer's business.
#pragma once

#include <functional>

namespace accord::mock {

struct HostView {
  // The function of a front end that this thread is in.
  const char* (*current_call)();
  // Whether this thread holds the lock, or runs a kernel for one that does.
  bool (*inside_mock)();
  // Takes the lock, unless this thread is inside the mock.
  void (*run_locked)(const std::function<void()>&);
};

}  // namespace accord::mock
