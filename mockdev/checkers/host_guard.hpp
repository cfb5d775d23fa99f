// --guard-host: protects the pages of host memory that pending commands hold, so that the very line which
// touches it can be named. There is at most one in a process.
#pragma once

#include <ucontext.h>

#include <list>

#include "checkers/host_view.hpp"
#include "core/span.hpp"

namespace accord::mock {

struct Hold;

class HostGuard {
 public:
  // Runs under the lock, with the hold's protection ended.
  using TouchHandler = std::function<void(Hold&, const std::byte* address)>;
  HostGuard(const HostView& host, TouchHandler handler);

  void protect(Hold& hold, Span range, bool readable);
  void release(const Hold& hold);
  void release(Span range);
  // Opens memory for the mock's own work, until restore().
  void lift(Span range);
  // Before the program goes on.
  void restore();

 private:
  struct Range {
    Hold* hold;
    Span bytes;
    Span whole_pages;
    bool readable;
    bool lifted = true;
  };

  static bool on_fault(std::byte* address, ucontext_t& context);
  bool report_touch(const std::byte* address);
  void open(Range& range);
  void remove(const std::function<bool(const Range&)>& chosen);

  static inline HostGuard* instance_ = nullptr;
  HostView host_;
  TouchHandler handler_;
  std::list<Range> ranges_;  // the newest first
  SpanSet opened_;
  bool changed_ = false;
  std::uint64_t removals_ = 0;
};

}  // namespace accord::mock
