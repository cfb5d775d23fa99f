// Adds waits until happens-before orders every pair of conflicting accesses.
#include <algorithm>
#include <array>

#include "programs/program.hpp"

namespace accord::check {
namespace {

// How many commands of each stream are known to have finished.
using Clock = std::array<int, kProgramStreams>;

void merge(Clock& into, const Clock& other) {
  for (int i = 0; i < kProgramStreams; ++i) into[i] = std::max(into[i], other[i]);
}

struct Touch {
  bool on_host;
  int buffer;
  std::size_t offset;
  std::size_t size;
  bool writes;
  int stream = 0;
  int tick = 0;

  bool conflicts_with(const Touch& other) const {
    return on_host == other.on_host && buffer == other.buffer && (writes || other.writes) &&
           offset < other.offset + other.size && other.offset < offset + size;
  }
  // A backend may copy pageable memory during the call, so stream order does not protect it.
  bool pageable() const { return on_host && buffer == kProgramBuffers - 1; }
};

std::vector<Touch> touches_of(const Step& step) {
  const auto target = [&](bool on_host) { return Touch{on_host, step.to, step.to_offset, step.size, true}; };
  const auto source = [&](bool on_host) {
    return Touch{on_host, step.from, step.from_offset, step.size, false};
  };
  switch (step.op) {
    case Op::host_write:
      return {target(true)};
    case Op::host_check:
      return {source(true)};
    case Op::upload:
    case Op::sync_upload:
      return {target(false), source(true)};
    case Op::download:
    case Op::sync_download:
      return {target(true), source(false)};
    case Op::copy:
      return {target(false), source(false)};
    case Op::zero:
    case Op::fill:
    case Op::sync_memset:
      return {target(false)};
    default:
      return {};
  }
}

bool runs_on_a_stream(Op op) {
  return op == Op::upload || op == Op::download || op == Op::copy || op == Op::zero || op == Op::fill;
}

class Lowering {
 public:
  explicit Lowering(Interface interface) : interface_(interface) {}

  void add(const Step& step) {
    thread_ = step.thread;
    const bool needs_record = step.op == Op::wait || step.op == Op::event_sync || step.op == Op::poll;
    if (needs_record && !events_[step.event]) return;
    if (step.op == Op::renew_memory) return renew_memory(step);
    if (step.op == Op::renew_stream) emit({.op = Op::stream_sync, .stream = step.stream});
    if (step.op == Op::renew_event) add({.op = Op::event_sync, .event = step.event, .thread = step.thread});
    for (const Touch& touch : touches_of(step))
      order_before(step, touch, !runs_on_a_stream(step.op) || touch.pageable());
    emit(step);
  }

  std::vector<Step> calls() const { return calls_; }

 private:
  void order_before(const Step& step, const Touch& touch, bool for_host) {
    for (const Touch& earlier : touches_) {
      const int known = std::max(host_[earlier.stream], for_host ? 0 : streams_[step.stream][earlier.stream]);
      if (known < earlier.tick && touch.conflicts_with(earlier)) wait_for(earlier.stream, step, for_host);
    }
  }

  void wait_for(int producer, const Step& step, bool for_host) {
    const std::array host_waits = {Op::stream_sync, Op::event_sync, Op::device_sync,
                                   interface_ == Interface::acc ? Op::poll : Op::event_sync};
    const Op op = !for_host && step.ordering >= 4 ? Op::wait : host_waits[step.ordering % host_waits.size()];
    if (op != Op::stream_sync && op != Op::device_sync)
      emit({.op = Op::record, .stream = producer, .event = step.event});
    emit({.op = op, .stream = op == Op::wait ? step.stream : producer, .event = step.event});
  }

  // Only the offload interface has to cope with freeing memory that is in use.
  void renew_memory(const Step& step) {
    if (interface_ == Interface::acc) order_before(step, {false, step.to, 0, kProgramBufferSize, true}, true);
    std::erase_if(touches_, [&](const Touch& touch) { return !touch.on_host && touch.buffer == step.to; });
    emit(step);
    add({.op = Op::zero, .stream = step.stream, .to = step.to, .thread = step.thread});
  }

  void emit(const Step& step) {
    // Inside a team, a device synchronize is only recommended to cover every stream.
    calls_.emplace_back(step).thread = step.op == Op::device_sync ? -1 : thread_;
    Clock& clock = streams_[step.stream];
    if (runs_on_a_stream(step.op)) {
      ++clock[step.stream];
      for (Touch touch : touches_of(step)) {
        touch.stream = step.stream;
        touch.tick = clock[step.stream];
        touches_.push_back(touch);
      }
    }
    if (step.op == Op::record) events_[step.event] = clock;
    if (step.op == Op::renew_event) events_[step.event].reset();
    if (step.op == Op::wait) merge(clock, *events_[step.event]);
    if (step.op == Op::event_sync || step.op == Op::poll) merge(host_, *events_[step.event]);
    if (step.op == Op::stream_sync) merge(host_, clock);
    if (step.op == Op::device_sync) {
      for (const Clock& stream : streams_) merge(host_, stream);
    }
  }

  Interface interface_;
  int thread_ = -1;
  std::vector<Step> calls_;
  std::vector<Touch> touches_;
  Clock host_{};
  std::array<Clock, kProgramStreams> streams_{};
  std::array<std::optional<Clock>, kProgramEvents> events_;
};

}  // namespace

std::vector<Step> lower(const std::vector<Step>& steps, Interface interface) {
  Lowering lowering(interface);
  for (int buffer = 0; buffer < kProgramBuffers; ++buffer) {
    lowering.add({.op = Op::host_write, .to = buffer, .value = 80 * buffer});
    lowering.add({.op = Op::upload, .to = (buffer + 1) % kProgramBuffers, .from = buffer});
  }
  lowering.add({.op = Op::stream_sync});
  for (const Step& step : steps) lowering.add(step);
  for (int buffer = 0; buffer < kProgramBuffers; ++buffer)
    lowering.add({.op = Op::host_check, .from = buffer});
  for (int buffer = 0; buffer < kProgramBuffers; ++buffer) {
    lowering.add({.op = Op::download, .from = buffer});
    lowering.add({.op = Op::host_check});
  }
  return lowering.calls();
}

}  // namespace accord::check
