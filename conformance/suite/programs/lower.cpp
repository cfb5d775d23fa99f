// Adds calls until each step's objects exist, its inputs are fit for it, and happens-before orders every pair
// of conflicting accesses.
#include <algorithm>
#include <set>

#include "programs/contents.hpp"
#include "programs/history.hpp"

namespace accord::check {
namespace {

using BufferKind = Buffer::Kind;

class Lowering {
 public:
  Lowering(const Program& drawn, Interface interface, std::size_t filler_piece)
      : calls_{drawn.name,        drawn.buffers,      {}, drawn.recommended, drawn.threads,
               drawn.least_teams, drawn.stores_errors},
        interface_(interface),
        recommended_(drawn.recommended),
        small_numbers_(drawn.small_numbers),
        filler_piece_(filler_piece) {
    plan_scratch(drawn.steps);
    for (const Step& step : drawn.steps) add_in_turn(step);
    check_and_release();
  }

  Program take_calls() { return std::move(calls_); }

 private:
  // Memory of the lowering's own, used as a ring so that its pieces are rarely waited for.
  struct Scratch {
    int buffer = -1;
    std::size_t next = 0;
  };

  int new_buffer(const Buffer& buffer) {
    calls_.buffers.push_back(buffer);
    return static_cast<int>(calls_.buffers.size()) - 1;
  }

  void plan_scratch(const std::vector<Step>& steps) {
    std::size_t largest = 0;
    for (const Step& step : steps) {
      const Operation& row = operation(step.op);
      for (std::size_t i = 0; row.is_kernel() && i < row.operands.size(); ++i)
        largest = std::max(largest, step.work->bytes_of(row.operands[i].content, step.type));
      if (is_held(step) && !fillers_.contains(step.stream))
        fillers_[step.stream] = new_buffer({BufferKind::device, 2 * filler_piece_, true});
    }
    staging_.buffer = new_buffer({BufferKind::pinned, largest + std::min(7 * largest, 4 * kMiB) + kSmall});
    device_staging_ = new_buffer({BufferKind::device, calls_.buffers[staging_.buffer].size});
    // Now, since an allocation may wait for the work that a hold is to keep pending.
    for (const auto& [stream, buffer] : fillers_)
      add({.op = Op::zero, .operands = {{{buffer, 0, 2 * filler_piece_}}}});
    // The program decides which thread makes its streams, and with what priority.
    if (!fillers_.empty()) add({.op = Op::stream_sync}), add({.op = Op::destroy_stream});
  }

  Step::Place stage(std::size_t size) {
    if (staging_.next + size > calls_.buffers[staging_.buffer].size) staging_.next = 0;
    return {staging_.buffer, std::exchange(staging_.next, (staging_.next + size + 15) / 16 * 16), size};
  }

  // Each thread has one, which it overwrites for every launch.
  Step::Place host_list(const Step& kernel, std::size_t size) {
    const auto [entry, is_new] = host_lists_.emplace(kernel.thread, 0);
    if (is_new) entry->second = new_buffer({BufferKind::pageable, calls_.buffers[staging_.buffer].size});
    return {entry->second, 0, size};
  }

  bool is_held(const Step& step) const {
    return step.holds > 0 && filler_piece_ > 0 && step.stream < kStreamsWithFiller &&
           operation(step.op).takes_stream();
  }

  // Another operation on the same thread, stream and event, which waits in the same way.
  static Step beside(const Step& step, Op op, std::array<Step::Place, kMaxOperands> operands = {}) {
    return {.op = op,
            .stream = step.stream,
            .event = step.event,
            .operands = operands,
            .thread = step.thread,
            .wait = step.wait};
  }

  static Step on_stream(Step step, int stream) {
    step.stream = stream;
    return step;
  }

  void add_in_turn(const Step& step) {
    const bool in_turn = step.in_turn && step.thread != kSerial;
    if (in_turn) emit({.op = Op::mark, .thread = step.thread});
    add_drawn(step);
    if (in_turn && !operation(step.op).is_host_wait()) emit({.op = Op::mark, .thread = step.thread});
  }

  void add_drawn(Step step) {
    const Operation& row = operation(step.op);
    if (row.needs == Needs::no_objects) {
      check_and_release();
      const int with_libsmm = interface_ == Interface::libsmm ? step.value % 2 : 0;
      emit({.op = step.op, .value = with_libsmm});
      return emit({.op = Op::init, .value = with_libsmm});
    }
    if (step.op == Op::create_stream) priority_ = step.value;
    if (step.only_if_ordered && !is_ordered(step)) return;
    if (row.is_kernel()) give_contents(step);
    if (step.only_inputs) return;
    // A recording does not say what the host wrote, but it was not what the device was using.
    if (step.only_for_model && step.op != Op::host_check && is_busy(step)) return;
    add(step);
  }

  bool is_ordered(const Step& step) {
    const Operation& row = operation(step.op);
    const auto follows = [&](Tick command) {
      return history_.stream_follows(step.stream, command) || history_.host_knows(step.thread, command);
    };
    bool ordered = history_.has_stream(step.stream);
    for (std::size_t i = 0; i < row.operands.size() && ordered; ++i) {
      const Step::Place place = step.operands[i];
      if (row.operands[i].side == Side::host) continue;
      ordered = history_.has_buffer(place.buffer) &&
                std::ranges::all_of(history_.conflicts(place, row.operands[i].is_written()), follows);
    }
    return ordered;
  }

  bool is_busy(const Step& step) {
    return history_.has_buffer(step.operands[0].buffer) &&
           !std::ranges::all_of(history_.conflicts(step.operands[0], true),
                                [&](Tick command) { return history_.host_knows(step.thread, command); });
  }

  // Inputs that are not fit go up through pinned memory, on the kernel's stream or the next, and by any
  // route.
  void give_contents(Step& kernel) {
    const std::vector<Operand>& operands = operation(kernel.op).operands;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const bool on_host = operands[i].side == Side::host, list = is_list(operands[i].content);
      if (on_host)
        kernel.operands[i] = host_list(kernel, kernel.work->bytes_of(operands[i].content, kernel.type));
      if (contents_.suits(kernel, i)) continue;
      const Step::Place written = on_host ? kernel.operands[i] : stage(kernel.operands[i].size);
      Step input = beside(kernel, list ? Op::host_list : Op::host_numbers, {written});
      input.value = static_cast<int>(calls_.steps.size());
      input.type = kernel.type, input.work = kernel.work, input.content = operands[i].content;
      input.only_for_model = !list;
      add(input);
      if (on_host) continue;
      Step upload = beside(kernel, Op::upload, {kernel.operands[i], written});
      upload.only_for_model = !list;
      if (kernel.wait >= WaitKind::stream_wait && input.value % 3 == 0 &&
          history_.has_stream(kernel.stream + 1))
        ++upload.stream;
      const bool varies = kernel.wait != WaitKind::stream_sync;
      if (varies && input.value % 5 == 1 && !is_acc()) upload.op = Op::sync_upload;
      if (varies && input.value % 5 >= 3) {
        const Step::Place on_the_way = {device_staging_, written.offset, written.size};
        add(beside(upload, Op::upload, {on_the_way, written}));
        upload.op = Op::copy, upload.operands[1] = on_the_way;
      }
      add(upload);
    }
  }

  // Returns false if the step would make an object that exists, or destroy one that does not.
  bool make_objects(const Step& step) {
    const Operation& row = operation(step.op);
    if (step.op == Op::create_stream || step.op == Op::destroy_stream)
      return history_.has_stream(step.stream) == (step.op == Op::destroy_stream);
    if (step.op == Op::create_event || step.op == Op::destroy_event)
      return history_.has_event(step.event) == (step.op == Op::destroy_event);
    if (row.allocates() || row.frees()) return history_.has_buffer(step.operands[0].buffer) == row.frees();
    if (row.takes_event()) add(beside(step, Op::create_event));
    if (row.needs == Needs::recorded_event && !may_use_event(step)) return false;
    if (row.takes_stream() && !history_.has_stream(step.stream)) {
      Step create = beside(step, Op::create_stream);
      create.value = priority_;
      add(create);
    }
    for (std::size_t i = 0; i < row.operands.size(); ++i) {
      const int buffer = step.operands[i].buffer;
      if (!history_.has_buffer(buffer)) add(beside(step, calls_.buffers[buffer].allocation(), {{{buffer}}}));
    }
    return true;
  }

  bool may_use_event(const Step& step) const {
    if (recommended_) return true;
    if (history_.record_of(step.event)) return !history_.outlived_its_stream(step.event);
    return is_acc() && step.op != Op::wait;
  }

  bool is_acc() const { return runtime_of(interface_) == Interface::acc; }

  void define_inputs(const Step& step) {
    const Operation& row = operation(step.op);
    for (std::size_t i = 0; i < row.operands.size(); ++i) {
      if (!row.operands[i].is_read()) continue;
      for (const Step::Place gap : contents_.gaps(step.operands[i])) {
        Step write = beside(step, row.operands[i].side == Side::host ? Op::host_write : Op::zero, {gap});
        write.value = static_cast<int>(calls_.steps.size());
        write.only_for_model = true;
        add(write);
      }
    }
  }

  void hold(const Step& step) {
    const Step::Place from = {fillers_.at(step.stream), 0, filler_piece_},
                      to = {from.buffer, from.size, from.size};
    for (int piece = 0; piece < step.holds * kPiecesPerHold; ++piece)
      add(beside(step, step.value % 4 == 3 ? Op::zero : Op::copy, {to, from}));
  }

  void add(Step step) {
    if (!make_objects(step)) return;
    const Operation& row = operation(step.op);
    if (row.allocates()) step.operands[0].size += calls_.buffers[step.operands[0].buffer].size;
    if (step.op == Op::host_numbers && small_numbers_) step.value = -1 - step.value;
    define_inputs(step);
    if (row.needs == Needs::idle_stream && !recommended_)
      wait_on_host(history_.last_command(step.stream), step);
    if (row.needs == Needs::finished_event && !recommended_) {
      if (const std::optional<Tick> record = history_.record_of(step.event)) wait_on_host(*record, step);
    }
    for (std::size_t i = 0; i < row.operands.size() && !row.allocates(); ++i) order_operand(step, i);
    if (is_held(step)) hold(step);
    if (step.op == Op::query) {
      const std::optional<Tick> record = history_.record_of(step.event);
      // To hear of it from a thread that is still waiting would mean to wait too.
      step.value = (is_acc() || recommended_) && !step.in_turn &&
                           (!record || history_.host_knows(step.thread, *record))
                       ? 1
                       : 0;
    }
    emit(step);
  }

  void order_operand(const Step& step, std::size_t index) {
    const Operation& row = operation(step.op);
    const Operand& operand = row.operands[index];
    Step::Place place = step.operands[index];
    const bool pageable = calls_.buffers[place.buffer].kind == BufferKind::pageable;
    if (row.frees()) {
      if ((recommended_ && !pageable) || (row.needs == Needs::idle_memory_on_acc && !is_acc())) return;
      place = {place.buffer, 0, SIZE_MAX};
    }
    // Calls with no stream should follow the work of all streams.
    if (recommended_ && row.orders == Orders::nothing && operand.side == Side::device) return;
    for (const Tick command : history_.conflicts(place, operand.use != Operand::Use::reads)) {
      // A backend may copy pageable memory during the call, so only a recommendation has stream order protect
      // it.
      const bool in_order = recommended_ && row.is_copy() && history_.stream_of(command) == step.stream;
      if (row.orders != Orders::behind_stream || (pageable && !in_order)) {
        wait_on_host(command, step);
      } else if (!history_.stream_follows(step.stream, command) &&
                 !history_.host_knows(step.thread, command)) {
        step.wait >= WaitKind::stream_wait ? wait_on_stream(command, step) : wait_on_host(command, step);
      }
    }
  }

  void wait_on_stream(Tick command, Step step) {
    const std::optional<int> producer = history_.stream_of(command);
    const std::optional<int> recorded =
        step.wait == WaitKind::earlier_record ? history_.event_behind(command) : std::nullopt;
    if (!producer && !recorded) return wait_on_host(command, step);
    step.event = recorded.value_or(step.event);
    if (!recorded) add(on_stream(beside(step, Op::record), *producer));
    for (const int relay : step.wait == WaitKind::relayed_wait ? history_.streams() : std::vector<int>()) {
      if (relay == step.stream || relay == producer) continue;
      add(on_stream(beside(step, Op::wait), relay));
      add(on_stream(beside(step, Op::record), relay));
      break;
    }
    add(beside(step, Op::wait));
  }

  void wait_on_host(Tick command, Step step) {
    if (history_.host_knows(step.thread, command)) return;
    const std::optional<int> producer = history_.stream_of(command);
    const std::optional<int> recorded =
        step.wait == WaitKind::earlier_record ? history_.event_behind(command) : std::nullopt;
    const bool polls = step.wait == WaitKind::poll && operation(Op::poll).drawn_for(interface_, recommended_);
    if (recorded) {
      step.event = *recorded;
      add(beside(step, Op::event_sync));
    } else if (!producer || step.wait == WaitKind::device_sync) {
      add(beside(step, Op::device_sync));
    } else if (step.wait == WaitKind::stream_sync || step.op == Op::destroy_stream) {
      add(on_stream(beside(step, Op::stream_sync), *producer));
    } else if (step.wait >= WaitKind::stream_wait) {
      wait_on_stream(command, step);
      add(beside(step, Op::stream_sync));
    } else {
      add(on_stream(beside(step, Op::record), *producer));
      add(beside(step, polls ? Op::poll : Op::event_sync));
    }
    // A serial call may have done the waiting, and the step's thread has to hear of it.
    history_.host_knows(step.thread, command);
  }

  // A download is checked as soon as a wait allows it, which is when a wait that is too short shows.
  void emit(Step call) {
    const Operation& row = operation(call.op);
    if (row.needs == Needs::no_team && !(recommended_ && call.op == Op::device_sync)) call.thread = kSerial;
    if (call.thread != kSerial && calls_.threads == ThreadKind::team) threads_.insert(call.thread);
    call.after = history_.add(call);
    contents_.apply(call);
    calls_.steps.push_back(call);
    std::vector<Step::Place> arrivals;
    if (row.is_host_wait()) arrivals = history_.take_arrivals(call.thread);
    if (call.op == Op::sync_download) arrivals = {call.operands[0]};
    for (const Step::Place place : arrivals)
      emit({.op = Op::host_check, .operands = {place}, .thread = call.thread, .only_for_model = true});
  }

  void check_and_release() {
    const std::vector<int> buffers = history_.buffers();
    const auto is_on_device = [&](int buffer) { return calls_.buffers[buffer].kind == BufferKind::device; };
    std::size_t largest = 0;
    for (const int buffer : buffers) {
      const Step::Place written = contents_.written_part(buffer);
      if (is_on_device(buffer) && !calls_.buffers[buffer].is_filler)
        largest = std::max(largest, written.size);
      if (!is_on_device(buffer) && written.size > 0)
        add({.op = Op::host_check, .operands = {written}, .only_for_model = true});
    }
    const int target = new_buffer({BufferKind::pinned, largest});
    for (const int buffer : buffers) {
      const Step::Place written = contents_.written_part(buffer);
      if (!is_on_device(buffer) || calls_.buffers[buffer].is_filler || written.size == 0) continue;
      add({.op = Op::download, .operands = {{{target, 0, written.size}, written}}, .only_for_model = true});
      add({.op = Op::stream_sync, .only_for_model = true});
    }
    if (recommended_) add({.op = Op::device_sync});
    for (const int stream : history_.streams()) wait_on_host(history_.last_command(stream), {});
    for (const int buffer : history_.buffers())
      add({.op = calls_.buffers[buffer].release(), .operands = {{{buffer}}}});
    for (const int event : history_.events()) add({.op = Op::destroy_event, .event = event});
    for (const int stream : history_.streams()) add({.op = Op::destroy_stream, .stream = stream});
    // A count of the bytes in use may have gone wrong at any time.
    emit({.op = Op::memory_info, .only_for_model = true});
    // An error stays until it is read, so once for each thread is enough.
    threads_.insert(kSerial);
    for (const int thread : calls_.stores_errors ? std::set<int>() : threads_)
      emit({.op = Op::last_error, .thread = thread, .only_for_model = true});
  }

  Program calls_;
  History history_{calls_};
  Contents contents_;
  Interface interface_;
  bool recommended_;
  bool small_numbers_;
  std::size_t filler_piece_;
  int priority_ = kDefaultPriority;
  std::set<int> threads_;
  std::map<int, int> fillers_;
  std::map<int, int> host_lists_;
  Scratch staging_;
  int device_staging_ = -1;
};

}  // namespace

Program lower(const Program& drawn, Interface interface, std::size_t filler_piece) {
  return Lowering(drawn, interface, filler_piece).take_calls();
}

}  // namespace accord::check
