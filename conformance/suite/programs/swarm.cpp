#include "programs/swarm.hpp"

#include <algorithm>

#include "programs/changes.hpp"

namespace accord::check {
namespace {

// Some hundredths of a second of one core.
constexpr double kMostCost = 40e6;
constexpr int kMostHolds = 16;

class Swarm {
 public:
  Swarm(Drafter drafter, double scale) : drafter_(std::move(drafter)), scale_(scale) {
    drafter_.program.small_numbers = random_.chance(30);
    drafter_.program.least_teams = random_.chance(25);
    choose_operations();
    choose_work();
    choose_objects();
    cost_limit_ = drafter_.cost() + scale * kMostCost + 6.0 * static_cast<double>(largest_buffer_);
    first_step_ = steps().size();
    while (steps().size() < first_step_ + length_ && drafter_.cost() < cost_limit_) add_more();
  }

  Program take_program() { return std::move(drafter_.program); }

 private:
  enum class Threads { none, by_stream, any, at_times };

  std::vector<Step>& steps() { return drafter_.program.steps; }

  // A part of the items, and never none.
  template <class Item>
  std::vector<Item> some_of(std::vector<Item> items) {
    random_.shuffle(items);
    items.resize(1 + random_.below(items.size()));
    return items;
  }

  template <class Enum>
  std::vector<Enum> some_values(int count) {
    std::vector<Enum> values(count);
    for (int i = 0; i < count; ++i) values[i] = static_cast<Enum>(i);
    return some_of(values);
  }

  void choose_operations() {
    const int share = random_.among({25, 50, 50, 90});
    while (data_operations_.empty()) {
      operations_.clear();
      for (const Op op : drafter_.operations()) {
        const Operation& row = operation(op);
        if (!row.fails && !random_.chance(op == Op::finalize ? 8 : row.is_kernel() ? 70 : share)) continue;
        const int weight = row.weight * (op == Op::finalize ? 3 : random_.among({2, 2, 8}));
        operations_.insert(operations_.end(), weight, op);
        if (row.moves_data()) data_operations_.insert(data_operations_.end(), weight, op);
      }
    }
  }

  void choose_work() {
    for (const Op op : drafter_.operations()) {
      if (!operation(op).is_kernel() || std::ranges::count(operations_, op) == 0) continue;
      const std::vector<ShapeClass> classes = some_values<ShapeClass>(kShapeClasses);
      const bool any_type = random_.chance(25);
      for (int count = random_.among({1, 2, 3, 6}); count > 0; --count) {
        const libsmm_acc_data_t type = any_type ? random_.among(Drafter::types_for(op)) : dbcsr_type_real_8;
        const KernelWork* last = work_.empty() ? nullptr : work_.back().second.work.get();
        Traits traits{.type = type};
        if (last != nullptr && work_.back().first == op && last->one_shape() && random_.chance(50)) {
          const Shape shape = last->largest(), whole = {shape.m, std::max(shape.n, 1), std::max(shape.k, 1)};
          const int entries = last->terms() < 1e5 && random_.chance(60) ? last->entries() : 0;
          traits.work = draw_work(
              random_, {op, type, {random_.chance(50) ? whole : sibling_of(whole, random_)}, entries});
        } else {
          traits.work = draw_work(random_, op, type, random_.among(classes));
        }
        if (traits.work->entries() == 0) traits.work = draw_work(random_, op, type, ShapeClass::tiny);
        for (const Operand& operand : operation(op).operands)
          smallest_device_buffer_ =
              std::max(smallest_device_buffer_, traits.work->bytes_of(operand.content, type) + kKernelSlack);
        work_.emplace_back(op, traits);
      }
    }
  }

  std::size_t draw_buffer_size() {
    const std::size_t huge = scale_ < 1 ? kMiB : random_.among<std::size_t>({2, 4, 4, 8, 16}) * kMiB;
    const std::size_t size =
        random_.chance(6) ? huge : std::size_t{256} << random_.below(random_.among({10, 10, 13}));
    return size +
           random_.among<std::size_t>({0, 0, 8, random_.below(size / 4), random_.below(size / 32) * 8});
  }

  void choose_objects() {
    drafter_.streams =
        random_.chance(6) ? random_.among({17, 33, kManyStreams}) : random_.among({1, 2, 2, 2, 3, 3, 4, 8});
    drafter_.events = random_.chance(8) ? random_.among({40, past(256)}) : random_.among({1, 1, 2, 3, 8});
    const std::size_t size = draw_buffer_size();
    const bool alike = random_.chance(60), many = size <= 64 * kKiB && work_.empty() && random_.chance(15);
    for (const Buffer::Kind kind : {Buffer::Kind::device, Buffer::Kind::pinned, Buffer::Kind::pageable}) {
      const bool device = kind == Buffer::Kind::device;
      int count = many ? random_.among({9, 20, 70}) : size > kMiB ? 1 : random_.between(1, 3);
      if (device) count += work_.empty() ? 1 : kKernelBuffers;
      for (; count > 0; --count) {
        const std::size_t own = alike ? size : std::min(draw_buffer_size(), 2 * size);
        drafter_.add_buffer(kind, std::max(own, device ? smallest_device_buffer_ : 0));
        largest_buffer_ = std::max(largest_buffer_, own);
      }
    }
    priority_ = random_.among({0, 0, 0, 1, 2, drafter_.program.recommended ? +kPriorities : 0});
    if (random_.chance(85)) drafter_.make_objects(priority_);
    if (random_.chance(largest_buffer_ > kMiB ? 30 : 75)) drafter_.fill_buffers();
  }

  Step draw(Op op) {
    Traits traits;
    if (operation(op).is_kernel()) {
      auto work = random_.among(work_);
      while (work.first != op) work = random_.among(work_);
      traits = work.second;
    }
    traits.size = random_.among(sizes_), traits.alignment = random_.among(alignments_);
    traits.host = random_.chance(pageable_) ? HostKind::pageable : HostKind::pinned;
    Step step = drafter_.draw(op, traits);
    step.wait = random_.among(waits_);
    step.thread = thread_for(step);
    return step;
  }

  int thread_for(const Step& step) {
    if (threads_ == Threads::at_times && random_.chance(10)) in_team_ = !in_team_;
    if (threads_ == Threads::none || !in_team_) return kSerial;
    return threads_ == Threads::by_stream ? step.stream % kTeamSize : random_.between(0, kTeamSize - 1);
  }

  // What it destroys is mostly made anew at once, and filled, as a pool's next user would.
  void add(Step step) {
    const Operation& row = operation(step.op);
    step.holds = std::min(step.holds, holds_left_);
    holds_left_ -= step.holds;
    drafter_.add(step);
    if (!(row.frees() || step.op == Op::destroy_stream || step.op == Op::destroy_event) || random_.chance(20))
      return;
    Step next = draw(Op::device_sync);
    if (!row.frees()) {
      step.op = step.op == Op::destroy_stream ? Op::create_stream : Op::create_event;
      step.value = priority_ < kPriorities ? priority_ : random_.between(0, kPriorities - 1);
      return drafter_.add(step);
    }
    const int index = step.operands[0].buffer;
    const Buffer buffer = drafter_.program.buffers[index];
    next.op = buffer.allocation();
    next.operands[0] = {index, 0, random_.among<std::size_t>({0, 0, 1, 64, random_.below(buffer.size)})};
    drafter_.add(next);
    next.op = Op::zero, next.operands[0] = {index, 0, buffer.size};
    if (buffer.kind == Buffer::Kind::device && random_.chance(40)) return drafter_.add(next);
    if (random_.chance(80)) drafter_.refresh(next.operands[0], next);
  }

  void refresh_source(const Step& step) {
    const Operation& row = operation(step.op);
    if (row.is_copy() && random_.chance(row.operands[1].side == Side::host ? fresh_ : fresh_ / 4))
      drafter_.refresh(step.operands[1], step);
  }

  // More of its kind elsewhere, which push it out of any ring or window.
  void add_flood(const Step& pending, int count) {
    const int stream = random_.chance(50) ? pending.stream : random_.between(0, drafter_.streams - 1);
    for (int tries = 0; tries < count && drafter_.cost() < cost_limit_; ++tries) {
      Step step = pending;
      if (!operation(step.op).is_kernel()) {
        for (Step::Place& place : step.operands) place.offset += (tries + 1) * (place.size + 8);
        drafter_.fit(step);
      }
      step.stream = stream, step.holds = 0;
      if (!step.operands[0].overlaps(pending.operands[0]) || stream == pending.stream) add(step);
    }
  }

  // Work that is held up, some other calls, and work that has to wait for the first.
  void add_conflict() {
    Step earlier = draw(random_.among(data_operations_));
    const Op other = random_.among(operations_);
    Step later = draw(operation(other).frees() ? other : random_.among(data_operations_));
    drafter_.make_conflict(earlier, later, static_cast<Overlap>(random_.among({0, 0, 1, 2})));
    if (random_.chance(25)) later.stream = earlier.stream;
    refresh_source(earlier);
    if (random_.chance(50)) drafter_.prepare(later);
    const int flood =
        random_.chance(floods_) ? static_cast<int>(scale_ * random_.among({9, 20, 70, 300, 1100})) : 0;
    earlier.holds = random_.chance(held_) ? 1 + std::min(flood / 30, 9) : 0;
    add(earlier);
    add_flood(earlier, flood);
    if (later.wait == WaitKind::earlier_record)
      add({.op = Op::record, .stream = earlier.stream, .event = later.event, .thread = earlier.thread});
    for (int count = random_.among({0, 0, 0, 1, 1, 2, 5}); count > 0; --count) {
      Step between = draw(random_.among(operations_));
      between.stream = random_.among({earlier.stream, later.stream, between.stream});
      const std::vector<Operand>& operands = operation(earlier.op).operands;
      // A second reader of the same memory.
      if (operation(between.op).is_copy() && operation(earlier.op).is_copy() &&
          operation(between.op).operands[1].side == operands[1].side && random_.chance(60)) {
        between.operands[1] = earlier.operands[1];
        drafter_.fit(between);
      }
      add(between);
    }
    add(later);
    // The first again, on memory that has changed behind its back.
    if (random_.chance(25)) earlier.holds = 0, add(earlier);
    for (const Step& step : {later, earlier}) {
      if (operation(step.op).moves_data() && random_.chance(audit_))
        drafter_.download(step.operands[0], later);
    }
  }

  // A step that was drawn, and not added to serve another.
  bool is_own(const Step& step) const {
    return std::ranges::count(operations_, step.op) > 0 && !uses_transit(step);
  }

  bool uses_transit(const Step& step) const {
    return std::ranges::any_of(step.operands,
                               [&](const Step::Place& place) { return drafter_.is_transit(place.buffer); });
  }

  Change any_change() { return static_cast<Change>(random_.between(0, kChanges - 1)); }

  void vary(Step& step, Change how, std::size_t gap) {
    if (how == Change::buffer && uses_transit(step)) return;
    const int thread = step.thread;
    change(drafter_, step, how, gap);
    const bool moves = how == Change::thread || (how == Change::stream && threads_ == Threads::by_stream);
    step.thread = moves ? thread_for(step) : thread;
    if (step.op == Op::host_write || step.op == Op::host_numbers ||
        (applies(Change::next_ranges, step) && random_.chance(30)))
      ++step.value;
  }

  void add_echo() {
    const std::size_t drawn = steps().size() - first_step_;
    Step step = steps()[steps().size() - 1 -
                        random_.below(std::min<std::size_t>(drawn, random_.among({1, 1, 4, 1000})))];
    if (!is_own(step)) return;
    vary(step, any_change(), 8 * random_.below(4));
    if (operation(step.op).is_kernel() && random_.chance(40)) vary(step, Change::list, 0);
    if (random_.chance(30)) refresh_source(step);
    if (operation(step.op).is_kernel() && random_.chance(30))
      drafter_.refresh(step.operands[random_.below(2)], step);
    add(step);
  }

  // The last few steps again and again, at first behind a long hold, so that rings wrap and pools fill.
  void add_loop() {
    const auto width = static_cast<std::ptrdiff_t>(
        std::min<std::size_t>(steps().size() - first_step_, random_.among({1, 1, 2, 3, 5, 9})));
    std::vector<Step> body(steps().end() - width, steps().end());
    std::erase_if(body, [](const Step& step) { return step.op == Op::finalize; });
    using enum Change;
    const std::array ways = {random_.among({next_ranges, skip_in_target, skip_in_target, skip_in_source,
                                            stream, event, buffer, nothing, nothing}),
                             random_.chance(50) ? any_change() : nothing};
    const std::size_t gap = 8 * random_.below(4);
    const int rounds =
        random_.among({2, 3, 9, 17, 35, 70, 140, 280, is_long_ ? 1100 : 5, is_long_ ? 4400 : 20});
    const std::size_t end = steps().size() + static_cast<std::size_t>(scale_ * (is_long_ ? 5000 : 400));
    for (int round = 0; round < rounds && steps().size() < end && drafter_.cost() < cost_limit_; ++round) {
      for (Step& step : body) {
        for (const Change how : ways) vary(step, round > 3 && step.work && how >= size ? nothing : how, gap);
        if (round == 0 && &step == body.data() && held_ > 0) step.holds = std::min(1 + rounds / 60, 8);
        if (round == 0) holds_left_ += step.holds;
        add(step);
      }
    }
    // Then the pattern breaks, in what a backend may have stopped looking at.
    for (Step step : body) {
      for (const Change how : {ways[0], any_change()}) vary(step, how, gap + 8);
      if (operation(step.op).is_kernel()) vary(step, random_.among({value, list, size}), 0);
      add(step);
    }
  }

  void add_more() {
    const bool has_past = steps().size() > first_step_;
    if (has_past && random_.chance(loops_)) return add_loop();
    if (has_past && random_.chance(echoes_)) return add_echo();
    if (random_.chance(conflicts_)) return add_conflict();
    Step step = draw(random_.among(operations_));
    refresh_source(step);
    step.holds = random_.chance(held_ / 10) ? 1 : 0;
    add(step);
    // Its continuation.
    if (operation(step.op).moves_data() && random_.chance(echoes_ / 2))
      vary(step, Change::next_ranges, 0), add(step);
  }

  Drafter drafter_;
  Random& random_ = drafter_.random;
  double scale_;
  // Each operation as often as it should be drawn.
  std::vector<Op> operations_, data_operations_;
  std::vector<std::pair<Op, Traits>> work_;
  std::vector<SizeClass> sizes_ = some_values<SizeClass>(kSizeClasses);
  std::vector<WaitKind> waits_ = some_values<WaitKind>(kWaitKinds);
  std::vector<std::size_t> alignments_ = some_of(std::vector(kAlignments.begin(), kAlignments.end()));
  Threads threads_ = static_cast<Threads>(random_.among({0, 0, 0, 0, 1, 1, 2, 3}));
  bool in_team_ = true;
  bool is_long_ = random_.chance(7);
  std::size_t length_ = is_long_ ? static_cast<std::size_t>(scale_ * 2500) : random_.among({15, 40, 40, 100});
  // In percent.
  int pageable_ = random_.among({0, 0, 30, 100});
  int fresh_ = random_.among({20, 70, 100});
  int held_ = random_.among({0, 60, 100});
  int audit_ = random_.among({0, 30, 90});
  int loops_ = random_.among({0, 3, 12, 30});
  int echoes_ = random_.among({0, 20, 60});
  int floods_ = random_.among({0, 0, 20});
  int conflicts_ = random_.among({10, 40, 90});

  int priority_ = kDefaultPriority;
  int holds_left_ = kMostHolds;
  std::size_t smallest_device_buffer_ = 0;
  std::size_t largest_buffer_ = 0;
  std::size_t first_step_ = 0;
  double cost_limit_ = 0;
};

}  // namespace

Program draw_swarm_program(Drafter drafter, double scale) {
  return Swarm(std::move(drafter), scale).take_program();
}

}  // namespace accord::check
