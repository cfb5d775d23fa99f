#include "core/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace accord::mock {

Timeline::Timeline(const Settings& settings, Ledger& ledger, Client& client)
    : settings_(settings), ledger_(ledger), client_(client), devices_(settings.device.count) {}

Engine Timeline::engine_for(CommandKind kind) const {
  if (kind == CommandKind::marker || kind == CommandKind::map) return Engine::none;
  const int engines = settings_.device.copy_engines;
  if (engines == 0 || (kind != CommandKind::upload && kind != CommandKind::download)) return Engine::compute;
  return engines == 2 && kind == CommandKind::download ? Engine::download : Engine::upload;
}

void Timeline::add(Command& command) {
  // A command that needs no engine is one timer, set for its end.
  const Nanoseconds start = std::max(command.earliest, now());
  timers_.push({start + (command.engine == Engine::none ? command.work : 0), ++timers_set_, &command});
  ++in_flight_;
}

// The two directions share the bus, so each slows the other for just as long as they overlap.
double Timeline::slowdown(const Lanes& lanes, std::size_t engine) const {
  return engine < 2 && !lanes[1 - engine].line.empty() ? settings_.timing.duplex : 1;
}

bool Timeline::step(Nanoseconds limit) {
  if (idle()) return false;
  Nanoseconds next = timers_.empty() ? kForever : timers_.top().time;
  Lane* ending = nullptr;
  for (Lanes& lanes : devices_) {
    for (std::size_t engine = 0; engine < lanes.size(); ++engine) {
      if (lanes[engine].line.empty()) continue;
      const double left = std::max(0.0, lanes[engine].remaining) * slowdown(lanes, engine);
      const Nanoseconds end = now() + static_cast<Nanoseconds>(left + 0.999);
      if (end >= next) continue;
      next = end;
      ending = &lanes[engine];
    }
  }
  if (next > limit) return false;
  pass_time(next);
  if (ending == nullptr) {
    Command& command = *timers_.top().command;
    timers_.pop();
    wake(command);
  } else {
    Command& command = *ending->line.front();
    ending->line.pop_front();
    if (!ending->line.empty()) start_first(*ending);
    end(command);
  }
  return true;
}

void Timeline::advance_to(Nanoseconds time) {
  while (step(time)) continue;
  pass_time(time);
}

void Timeline::pass_time(Nanoseconds time) {
  const Nanoseconds span = time - now();
  ledger_.clock = time;
  if (span == 0 || idle()) return;
  for (std::size_t device = 0; device < devices_.size(); ++device) {
    Lanes& lanes = devices_[device];
    Counters& counters = ledger_.devices[device];
    int working = 0;
    for (std::size_t engine = 0; engine < lanes.size(); ++engine) {
      if (lanes[engine].line.empty()) continue;
      ++working;
      lanes[engine].remaining -= static_cast<double>(span) / slowdown(lanes, engine);
      counters[ACCORD_MOCK_UPLOAD_BUSY_NS + engine] += span;
    }
    if (working > 0) counters[ACCORD_MOCK_BUSY_NS] += span;
    if (working > 1) counters[ACCORD_MOCK_OVERLAP_NS] += span;
  }
}

void Timeline::wake(Command& command) {
  if (command.engine == Engine::none) {
    command.started_at = now() - command.work;
    client_.started(command);
    end(command);
    return;
  }
  Lane& lane = devices_[command.queue->device][static_cast<std::size_t>(command.engine)];
  lane.line.push_back(&command);
  if (lane.line.size() == 1) start_first(lane);
}

void Timeline::start_first(Lane& lane) {
  Command& command = *lane.line.front();
  lane.remaining = static_cast<double>(command.work);
  command.started_at = now();
  client_.started(command);
}

void Timeline::end(Command& command) {
  --in_flight_;
  command.ended_at = now();
  client_.ended(command);
}

}  // namespace accord::mock
