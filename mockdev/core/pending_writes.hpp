// The host memory that unfinished commands will write, for a driver that stages blocking uploads.
#pragma once

#include "core/command.hpp"
#include "core/observer.hpp"
#include "core/span.hpp"

namespace accord::mock {

class PendingWrites final : public Observer {
 public:
  void accepted(Command& command) override { count(command, 1); }
  void finished(Command& command) override { count(command, -1); }
  bool overlap(Span range) const { return !overlapping(writers_, range).empty(); }

 private:
  void count(const Command& command, int change) {
    for (const Access& access : command.accesses) {
      if (access.write && access.on_host()) writers_.add({span_of(access.data, access.size), change});
    }
  }

  SpanMap<int> writers_;
};

}  // namespace accord::mock
