#include "programs/history.hpp"

#include <algorithm>

namespace accord::check {
namespace {

void follow(CallOfEachThread& calls, const CallOfEachThread& others) {
  for (int thread = 0; thread < kTeamSize; ++thread) calls[thread] = std::max(calls[thread], others[thread]);
}

std::vector<int> keys_of(const auto& map) {
  std::vector<int> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

}  // namespace

bool History::Clock::covers(Tick tick) const {
  return tick.count <= (tick.lane < std::ssize(counts) ? counts[tick.lane] : 0);
}

void History::Clock::advance(Tick tick) {
  counts.resize(std::max<std::size_t>(counts.size(), tick.lane + 1));
  counts[tick.lane] = std::max(counts[tick.lane], tick.count);
}

void History::Clock::merge(const Clock& other) {
  for (int lane = static_cast<int>(other.counts.size()); lane-- > 0;) advance({lane, other.counts[lane]});
}

std::vector<int> History::streams() const { return keys_of(streams_); }
std::vector<int> History::events() const { return keys_of(events_); }
std::vector<int> History::buffers() const { return keys_of(buffers_); }

std::vector<Tick> History::conflicts(Step::Place place, bool writes) const {
  std::vector<Tick> commands;
  for (const Access& access : buffers_.at(place.buffer).accesses) {
    if (access.command && (writes || access.writes) && access.place.overlaps(place))
      commands.push_back(*access.command);
  }
  std::ranges::reverse(commands);
  return commands;
}

std::vector<Step::Place> History::take_arrivals(int thread) {
  const Clock& clock = hosts_[std::max(thread, 0)].clock;
  const auto is_known = [&](Tick command) { return clock.covers(command); };
  std::vector<Step::Place> places;
  for (Download& download : downloads_) {
    if (download.waits_since_seen > 0) ++download.waits_since_seen;
    if (!is_known(download.command) || std::exchange(download.seen_by[std::max(thread, 0)], true)) continue;
    download.waits_since_seen = std::max(download.waits_since_seen, 1);
    if (std::ranges::all_of(conflicts(download.place, false), is_known)) places.push_back(download.place);
  }
  // Other threads may be in the same wait at the same time.
  std::erase_if(downloads_, [&](const Download& download) {
    return download.waits_since_seen > (thread == kSerial ? 0 : 1);
  });
  std::ranges::reverse(places);
  return places;
}

bool History::host_knows(int thread, Tick command) {
  Host& host = hosts_[std::max(thread, 0)];
  for (const Host& other : hosts_) {
    if (host.clock.covers(command) || !other.clock.covers(command)) continue;
    host.clock.merge(other.clock);
    follow(host.learnt_in, other.learnt_in);
  }
  return host.clock.covers(command);
}

bool History::stream_follows(int stream, Tick command) const {
  return streams_.at(stream).clock.covers(command);
}

Tick History::last_command(int stream) const { return streams_.at(stream).last; }

std::optional<int> History::stream_of(Tick command) const {
  for (const auto& [stream, state] : streams_) {
    if (state.last.lane == command.lane) return stream;
  }
  return std::nullopt;
}

std::optional<Tick> History::record_of(int event) const { return events_.at(event).record; }

std::optional<int> History::event_behind(Tick command) const {
  for (const auto& [event, state] : events_) {
    if (state.clock.covers(command) && !state.outlived_its_stream) return event;
  }
  return std::nullopt;
}

void History::use(Object& object, bool changes) {
  follow(after_, changes ? object.used : object.changed);
  object.used[thread_] = number_;
  if (changes) object.changed[thread_] = number_;
}

void History::add_stream_use(const Step& call) {
  const Operation& row = operation(call.op);
  StreamState& stream = streams_[call.stream];
  if (call.op == Op::create_stream) {
    if (free_lanes_.empty()) {
      free_lanes_.emplace_back(static_cast<int>(submitted_.counts.size()), kNoCalls);
      submitted_.counts.push_back(0);
    }
    const auto [lane, freed_by] = free_lanes_.back();
    stream.last = {lane, submitted_.counts[lane]};
    follow(after_, freed_by);
    free_lanes_.pop_back();
  }
  use(stream, call.op == Op::create_stream || call.op == Op::destroy_stream || call.op == Op::wait);
  if (row.orders != Orders::behind_stream) follow(after_, stream.fed);
  if (row.orders != Orders::behind_stream && call.op != Op::record && call.op != Op::wait) return;
  stream.fed[thread_] = fed_[thread_] = number_;
  ++stream.last.count;
  stream.clock.advance(stream.last);
  submitted_.advance(stream.last);
}

void History::add_event_use(const Step& call) {
  use(events_[call.event], operation(call.op).needs != Needs::recorded_event);
}

void History::add_accesses(const Step& call) {
  const Operation& row = operation(call.op);
  for (std::size_t i = 0; i < row.operands.size(); ++i) {
    const Operand& operand = row.operands[i];
    const Step::Place place = call.operands[i];
    BufferState& buffer = buffers_[place.buffer];
    use(buffer, row.allocates() || row.frees());
    if (row.allocates() || row.frees() || place.size == 0) continue;
    const bool pageable = program_.buffers[place.buffer].kind == Buffer::Kind::pageable;
    const bool read_in_call = operand.side == Side::host && operand.is_read() &&
                              (row.is_kernel() || (pageable && program_.recommended));
    Access access{place, operand.is_written(), thread_, number_, {}};
    if (row.orders == Orders::behind_stream && !read_in_call) access.command = last_command(call.stream);
    // What follows this access then follows those that it replaces.
    std::erase_if(buffer.accesses, [&](const Access& earlier) {
      if (!earlier.place.overlaps(place)) return false;
      if (access.writes || earlier.writes)
        after_[earlier.thread] = std::max(after_[earlier.thread], earlier.call);
      const bool same_reader =
          !earlier.writes && earlier.thread == thread_ &&
          (!earlier.command || (access.command && earlier.command->lane == access.command->lane));
      return (access.writes || same_reader) && place.offset <= earlier.place.offset &&
             earlier.place.end() <= place.end();
    });
    buffer.accesses.push_back(access);
  }
  if (call.op == Op::download && call.operands[0].size > 0)
    downloads_.push_back({call.operands[0], last_command(call.stream)});
}

void History::add_order(const Step& call) {
  Host& host = hosts_[thread_];
  const auto learn = [&](const Clock& clock) { host.clock.merge(clock), host.learnt_in[thread_] = number_; };
  switch (operation(call.op).orders) {
    case Orders::event_behind_stream: {
      EventState& event = events_.at(call.event);
      event.record = last_command(call.stream);
      event.clock = streams_.at(call.stream).clock;
      event.outlived_its_stream = false;
      return;
    }
    case Orders::stream_behind_event:
      return streams_.at(call.stream).clock.merge(events_.at(call.event).clock);
    case Orders::host_behind_event:
      return learn(events_.at(call.event).clock);
    case Orders::host_behind_stream:
      return learn(streams_.at(call.stream).clock);
    case Orders::host_behind_device:
      follow(after_, fed_);
      return learn(submitted_);
    default:
      return;
  }
}

void History::end_stream(int stream) {
  const Tick last = last_command(stream);
  for (auto& [number, event] : events_) {
    if (!event.record || event.record->lane != last.lane) continue;
    event.outlived_its_stream = true;
    follow(after_, event.used);
  }
  if (hosts_[thread_].clock.covers(last))
    free_lanes_.emplace_back(last.lane, kNoCalls).second[thread_] = number_;
  streams_.erase(stream);
}

CallOfEachThread History::add(const Step& call) {
  const Operation& row = operation(call.op);
  ++number_;
  thread_ = std::max(call.thread, 0);
  after_ = hosts_[thread_].learnt_in;
  if (call.op == Op::create_stream || call.op == Op::destroy_stream) use(variables_[{0, call.stream}], true);
  if (call.op == Op::create_event || call.op == Op::destroy_event) use(variables_[{1, call.event}], true);
  if (row.allocates() || row.frees()) use(variables_[{2, call.operands[0].buffer}], true);
  if (row.takes_stream()) add_stream_use(call);
  if (row.takes_event()) add_event_use(call);
  add_accesses(call);
  add_order(call);
  if (call.op == Op::destroy_stream) end_stream(call.stream);
  if (call.op == Op::destroy_event) events_.erase(call.event);
  if (row.frees()) {
    buffers_.erase(call.operands[0].buffer);
    std::erase_if(downloads_, [&](const auto& download) { return !has_buffer(download.place.buffer); });
  }
  if (call.op == Op::mark) follow(after_, marked_), marked_[thread_] = number_;
  after_[thread_] = -1;
  return after_;
}

}  // namespace accord::check
