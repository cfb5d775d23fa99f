// The ways to make one stream's later work follow another's earlier work.
#pragma once

#include "harness/objects.hpp"

namespace accord::check {

struct Wait {
  std::string name;
  bool uses_event;
  void (*call)(const Stream& earlier, const Event& event, const Stream& later);
  // Whether it holds up one stream only, or the host for some work, or the host for all.
  enum class Reach { stream, host, device } reach = Reach::host;

  void record(const Stream& earlier, const Event& event) const {
    if (uses_event) earlier.record(event);
  }
};

// Those that the job's interface has to support.
inline std::vector<Wait> every_wait(const Backend& backend) {
  using S = const Stream&;
  std::vector<Wait> waits = {
      {"a stream wait", true, [](S, const Event& event, S later) { later.wait(event); }, Wait::Reach::stream},
      {"a stream synchronize", false, [](S earlier, const Event&, S) { earlier.sync(); }},
      {"an event synchronize", true, [](S, const Event& event, S) { event.sync(); }},
      {"a device synchronize", false, [](S earlier, const Event&, S) { earlier.backend().sync_device(); },
       Wait::Reach::device}};
  if (backend.is_acc()) waits.push_back({"polling", true, [](S, const Event& event, S) { event.poll(); }});
  return waits;
}

}  // namespace accord::check
