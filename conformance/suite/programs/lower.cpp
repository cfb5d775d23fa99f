// Adds calls until each step's preconditions hold, and happens-before orders every pair of conflicting
// accesses.
#include <algorithm>
#include <array>

#include "programs/program.hpp"

namespace accord::check {
namespace {

constexpr int kFillerCopies = 4;

// How many commands of each stream are known to have finished.
using Clock = std::array<int, kProgramStreams>;

void merge(Clock& into, const Clock& other) {
  for (int i = 0; i < kProgramStreams; ++i) into[i] = std::max(into[i], other[i]);
}

struct Touch {
  Side side;
  int buffer;
  std::size_t offset;
  std::size_t size;
  bool writes;
  int stream = 0;
  int tick = 0;

  bool shares_buffer_with(const Touch& other) const { return side == other.side && buffer == other.buffer; }
  bool conflicts_with(const Touch& other) const {
    return shares_buffer_with(other) && (writes || other.writes) && offset < other.offset + other.size &&
           other.offset < offset + size;
  }
  // A backend may copy pageable memory during the call, so stream order does not protect it.
  bool pageable() const { return side == Side::host && buffer == kPageableBuffer; }
};

bool frees(const Operation& row) {
  return !row.operands.empty() && row.operands[0].use == Operand::Use::frees;
}

std::vector<Touch> touches_of(const Step& step) {
  const Operation& row = operation(step.op);
  if (frees(row)) return {{row.operands[0].side, step.operands[0].buffer, 0, SIZE_MAX, true}};
  std::vector<Touch> touches;
  for (std::size_t i = 0; i < row.operands.size(); ++i) {
    const auto [buffer, offset] = step.operands[i];
    touches.push_back(
        {row.operands[i].side, buffer, offset, step.size, row.operands[i].use != Operand::Use::reads});
  }
  return touches;
}

class Lowering {
 public:
  // On the mock it is the schedule that holds work back.
  explicit Lowering(const Job& job)
      : interface_(job.interface), filler_size_(job.on_mock ? kSmall : 4 * kMiB) {
    for (const Operation& row : all_operations()) {
      const bool host_waits = row.orders == Orders::host_behind_event ||
                              row.orders == Orders::host_behind_stream ||
                              row.orders == Orders::host_behind_device;
      if (host_waits && row.drawn_for(interface_)) host_waits_.push_back(row.op);
    }
  }

  void set_up() {
    for (int stream = 0; stream < kProgramStreams; ++stream) {
      const Step::Place filler = {kProgramBuffers + stream};
      add({.op = Op::create_stream, .stream = stream});
      for (const Op op : {Op::allocate, Op::zero})
        add({.op = op, .stream = stream, .operands = {filler}, .size = 2 * filler_size_});
    }
    for (int event = 0; event < kProgramEvents; ++event) add({.op = Op::create_event, .event = event});
    for (int buffer = 0; buffer < kProgramBuffers; ++buffer) {
      const Step::Place place = {buffer};
      add({.op = Op::allocate, .operands = {place}});
      if (buffer != kPageableBuffer) add({.op = Op::allocate_pinned, .operands = {place}});
      add({.op = Op::host_write, .operands = {place}, .value = 256 / kProgramBuffers * buffer});
    }
    for (int buffer = 0; buffer < kProgramBuffers; ++buffer)
      add({.op = Op::upload, .operands = {{{(buffer + 1) % kProgramBuffers}, {buffer}}}});
    add({.op = Op::stream_sync});
  }

  // What a step destroys is made anew, so that any later step finds its objects.
  void add_drawn(const Step& step) {
    give_contents(step);
    const Step::Place to = {kProgramBuffers + step.stream, filler_size_};
    for (int piece = 0; step.held && piece < kFillerCopies; ++piece)
      add({.op = Op::copy,
           .stream = step.stream,
           .operands = {to, {to.buffer}},
           .size = filler_size_,
           .thread = step.thread});
    add(step);
    const Operation& row = operation(step.op);
    if (!row.undone_by) return;
    Step whole = step;
    whole.operands[0].offset = 0;
    whole.size = kProgramBufferSize;
    whole.op = *row.undone_by;
    add(whole);
    whole.op = Op::zero;
    if (frees(row)) add(whole);
  }

  void check_and_release() {
    for (int buffer = 0; buffer < kProgramBuffers; ++buffer)
      add({.op = Op::host_check, .operands = {{{buffer}}}});
    for (int buffer = 0; buffer < kProgramBuffers; ++buffer) {
      add({.op = Op::download, .operands = {{{0}, {buffer}}}});
      add({.op = Op::host_check});
    }
    for (int stream = 0; stream < kProgramStreams; ++stream) add({.op = Op::stream_sync, .stream = stream});
    for (int buffer = 0; buffer < kProgramDeviceBuffers; ++buffer) {
      add({.op = Op::release, .operands = {{{buffer}}}});
      if (buffer < kPageableBuffer) add({.op = Op::release_pinned, .operands = {{{buffer}}}});
    }
    for (int event = 0; event < kProgramEvents; ++event) add({.op = Op::destroy_event, .event = event});
    for (int stream = 0; stream < kProgramStreams; ++stream)
      add({.op = Op::destroy_stream, .stream = stream});
  }

  std::vector<Step> calls() const { return calls_; }

 private:
  // Inputs go up through a pinned buffer, on the step's stream and others in turn.
  void give_contents(const Step& step) {
    const std::vector<Operand>& operands = operation(step.op).operands;
    for (int i = 0; i < static_cast<int>(operands.size()); ++i) {
      const Content content = operands[i].content;
      if (content == Content::bytes) continue;
      const bool on_host = operands[i].side == Side::host, numbers = content == Content::numbers;
      const Step::Place written =
          on_host ? step.operands[i] : Step::Place{step.value % kPageableBuffer, i * step.size};
      Step input = step;
      input.op = numbers ? Op::host_numbers : Op::host_list;
      input.operands = {written};
      input.content = content;
      input.value += numbers ? i : 0;
      add(input);
      input.op = Op::upload;
      input.operands = {step.operands[i], written};
      input.stream = (step.stream + i * step.value) % kProgramStreams;
      if (!on_host) add(input);
    }
  }

  void add(const Step& step) {
    const Operation& row = operation(step.op);
    if (row.needs == Needs::recorded_event && !events_[step.event]) return;
    if (row.needs == Needs::idle_stream)
      add({.op = Op::stream_sync, .stream = step.stream, .thread = step.thread});
    if (row.needs == Needs::finished_event)
      add({.op = Op::event_sync, .event = step.event, .thread = step.thread});
    const bool may_be_in_use =
        row.needs == Needs::idle_memory_on_acc && runtime_of(interface_) != Interface::acc;
    for (const Touch& touch : touches_of(step)) {
      if (!may_be_in_use) order_before(step, touch, row.orders != Orders::behind_stream || touch.pageable());
      if (frees(row))
        std::erase_if(touches_, [&](const Touch& earlier) { return earlier.shares_buffer_with(touch); });
    }
    emit(step);
  }

  void order_before(const Step& step, const Touch& touch, bool for_host) {
    for (const Touch& earlier : touches_) {
      const int known = std::max(host_[earlier.stream], for_host ? 0 : streams_[step.stream][earlier.stream]);
      if (known < earlier.tick && touch.conflicts_with(earlier)) wait_for(earlier.stream, step, for_host);
    }
  }

  // Two times in three it is the stream that waits, if that will do.
  void wait_for(int producer, const Step& step, bool for_host) {
    const Op op =
        !for_host && step.ordering >= 4 ? Op::wait : host_waits_[step.ordering % host_waits_.size()];
    if (operation(op).needs == Needs::recorded_event)
      emit({.op = Op::record, .stream = producer, .event = step.event, .thread = step.thread});
    emit({.op = op,
          .stream = op == Op::wait ? step.stream : producer,
          .event = step.event,
          .thread = step.thread});
  }

  void emit(const Step& step) {
    const Operation& row = operation(step.op);
    calls_.emplace_back(step).thread = row.needs == Needs::no_team ? -1 : step.thread;
    Clock& clock = streams_[step.stream];
    switch (row.orders) {
      case Orders::nothing:
        return;
      case Orders::behind_stream:
        ++clock[step.stream];
        for (Touch touch : touches_of(step)) {
          touch.stream = step.stream;
          touch.tick = clock[step.stream];
          touches_.push_back(touch);
        }
        return;
      case Orders::event_behind_stream:
        events_[step.event] = clock;
        return;
      case Orders::event_behind_nothing:
        return events_[step.event].reset();
      case Orders::stream_behind_event:
        return merge(clock, *events_[step.event]);
      case Orders::host_behind_event:
        return merge(host_, *events_[step.event]);
      case Orders::host_behind_stream:
        return merge(host_, clock);
      case Orders::host_behind_device:
        for (const Clock& stream : streams_) merge(host_, stream);
    }
  }

  Interface interface_;
  std::size_t filler_size_;
  std::vector<Op> host_waits_;
  std::vector<Step> calls_;
  std::vector<Touch> touches_;
  Clock host_{};
  std::array<Clock, kProgramStreams> streams_{};
  std::array<std::optional<Clock>, kProgramEvents> events_;
};

}  // namespace

std::vector<Step> lower(const std::vector<Step>& steps, const Job& job) {
  Lowering lowering(job);
  lowering.set_up();
  for (const Step& step : steps) lowering.add_drawn(step);
  lowering.check_and_release();
  return lowering.calls();
}

}  // namespace accord::check
