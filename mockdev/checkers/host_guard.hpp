// Names the line at which the host touches the pinned target of a download that it has not waited for, by
// protecting the pages that lie wholly inside the transfer. There is at most one in a process.
#pragma once

#include <functional>
#include <list>

#include "checkers/operation.hpp"
#include "core/journal.hpp"

namespace accord::mock {

class HostGuard {
 public:
  // `locked` runs a function under the driver's lock, which this thread may already hold.
  using Locker = void (*)(const std::function<void()>&);
  HostGuard(Journal& journal, const Order& order, Locker locked);

  void protect(const OperationPtr& operation, const Access& target);
  // Around the mock's own work on a command's memory.
  void lift_for(const Command& command);
  void restore();
  // Ends the protection of what the host has now seen finish, and of a storage that is going.
  void release(const Storage* freed = nullptr);

 private:
  struct Range {
    OperationPtr operation;
    const Storage* storage;
    std::byte* start;
    std::byte* end;
    bool lifted = false;
  };

  static bool on_fault(std::byte* address);
  bool report_touch(std::byte* address);
  void remove(const std::function<bool(const Range&)>& chosen);

  static inline HostGuard* instance_ = nullptr;
  Journal& journal_;
  const Order& order_;
  Locker locked_;
  std::list<Range> ranges_;
};

}  // namespace accord::mock
