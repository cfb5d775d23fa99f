#include "programs/habits.hpp"

#include "programs/changes.hpp"

namespace accord::check {
namespace {

class Repeats {
 public:
  Repeats(Drafter drafter, Op op, std::size_t buffer_size, int rounds)
      : drafter_(std::move(drafter)), op_(op), rounds_(rounds) {
    drafter_.streams = 2;
    drafter_.add_plain_buffers(buffer_size);
    drafter_.add_buffer(Buffer::Kind::device, buffer_size);
    // For a second kernel, which then meets the first in one operand only.
    first_spare_ = static_cast<int>(drafter_.program.buffers.size());
    for (int spare = 0; spare < kKernelBuffers && operation(op).is_kernel(); ++spare)
      drafter_.program.buffers.push_back({Buffer::Kind::device, buffer_size});
    drafter_.make_objects();
    for (const Op writer : drafter_.data_operations()) {
      if (drafter_.has_kernels() && !operation(op).is_kernel() && !operation(writer).is_kernel()) continue;
      for (const Overlap overlap : {Overlap::write_after_write, Overlap::write_after_read}) {
        for (const std::pair<int, int>& point : Drafter::meeting_points(op, writer, overlap)) {
          for (const bool whole : {false, true}) add_overwritten(writer, point, whole);
        }
      }
    }
    if (drafter_.has_kernels() && !operation(op).is_kernel()) return;
    for (std::size_t i = 0; i < operation(op).operands.size() && !drafter_.has_kernels(); ++i) add_regrown(i);
    for (int how = 0; how < kChanges; ++how) {
      for (int variant = 0; variant < (how == static_cast<int>(Change::buffer) ? 12 : 4); ++variant)
        add_changed(static_cast<Change>(how), variant % 4 == 3);
    }
  }

  Program take_program() { return std::move(drafter_.program); }

 private:
  // With kernels, every write has to leave numbers, or lowering would upload others over it.
  Step draw(Op op, bool whole) {
    const bool kernels = drafter_.has_kernels();
    Traits traits{
        .size = whole ? SizeClass::whole : random_.among({SizeClass::small, SizeClass::any}),
        .alignment = kernels && !operation(op).is_kernel() ? 64 : random_.among<std::size_t>({8, 64}),
        .host = random_.among(kHostKinds)};
    if (operation(op).is_kernel()) {
      if (whole) traits.alignment = 8;
      const Shape shape = random_.among<Shape>({{5, 5, 5}, {5, 5, 5}, {5, 13, 5}});
      traits.work = draw_work(random_, {op, traits.type, {shape}, random_.among({3, 21, 37})});
    }
    Step step = drafter_.draw(op, traits);
    if (kernels && (op == Op::fill || op == Op::sync_memset)) step.value = 0;
    return step;
  }

  // New data, so that no write leaves what was there.
  void refresh_operands(const Step& step) {
    const std::vector<Operand>& operands = operation(step.op).operands;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].content == Content::bytes || is_matrix(operands[i].content))
        drafter_.refresh(step.operands[i], step);
    }
  }

  void add_habit(const Step& step) {
    for (int round = random_.among({1, 2, rounds_}); round > 0; --round) drafter_.add(step);
  }

  void add_and_read(const Step& step) {
    drafter_.add(step);
    drafter_.download(step.operands[0], step);
  }

  void add_overwritten(Op writer, std::pair<int, int> point, bool whole) {
    Step step = draw(op_, whole), other = draw(writer, whole && operation(writer).is_kernel());
    const Operand& operand = operation(op_).operands[point.first];
    if (is_list(operand.content)) return;
    if (random_.chance(70)) other.stream = step.stream;
    Step::Place place = step.operands[point.first];
    if (!whole && operation(writer).is_kernel() && !operation(op_).is_kernel()) {
      drafter_.aim(step, point.first, other.operands[point.second]);
    } else {
      // Sometimes only its middle, which a look at the ends would miss.
      if (place.size > 512 && random_.chance(40))
        place = {place.buffer, place.offset + place.size / 128 * 64, 128};
      for (int i = 0; i < kKernelBuffers && step.work && other.work; ++i)
        other.operands[i].buffer = first_spare_ + i;
      drafter_.aim(other, point.second, place);
    }
    refresh_operands(step), refresh_operands(other);
    drafter_.prepare(other);
    add_habit(step);
    if (writer == Op::host_write) {
      drafter_.refresh(place, other);
    } else {
      drafter_.add(other);
    }
    if (operation(op_).is_kernel() || random_.chance(80)) add_and_read(step);
    drafter_.download(other.operands[0], step);
  }

  // The next allocation may have the address of the one that is freed, and is longer.
  void add_regrown(std::size_t operand) {
    const Step step = draw(op_, true);
    const Buffer buffer = drafter_.program.buffers[step.operands[operand].buffer];
    Step earlier = step;
    earlier.operands[operand].buffer = static_cast<int>(drafter_.program.buffers.size());
    drafter_.program.buffers.push_back({buffer.kind, buffer.size / 4 * 3});
    drafter_.fit(earlier);
    drafter_.add({.op = buffer.release(), .operands = {step.operands[operand]}});
    add_habit(earlier);
    drafter_.add({.op = buffer.release(), .operands = {earlier.operands[operand]}});
    if (operation(op_).is_copy()) drafter_.refresh(step.operands[1], {.stream = 1 - step.stream});
    add_and_read(step);
  }

  void add_changed(Change how, bool on_other_thread) {
    Step step = draw(op_, false), other = step;
    if (!applies(how, step)) return;
    change(drafter_, other, how);
    if (on_other_thread)
      change(drafter_, other, random_.among({Change::thread, Change::thread, Change::stream}));
    if (random_.chance(30)) std::swap(step, other);
    refresh_operands(other), refresh_operands(step);
    add_habit(step);
    drafter_.add(other);
    // A kernel's results add up, so nothing has to come between the launches.
    if (!operation(op_).is_kernel() || op_ == Op::norms) drafter_.download(other.operands[0], other);
    add_and_read(step);
    drafter_.download(other.operands[0], step);
  }

  Drafter drafter_;
  Random& random_ = drafter_.random;
  Op op_;
  int rounds_;
  int first_spare_ = 0;
};

// The whole of its target is read behind it. The first command has the step's holds and its stream, and the
// rest stream 0.
void add_row(Drafter& drafter, Step step, int count, std::ptrdiff_t target_step, std::ptrdiff_t source_step) {
  const Step::Place target = {step.operands[0].buffer, 0,
                              drafter.program.buffers[step.operands[0].buffer].size};
  drafter.refresh(target, step);
  drafter.add({.op = Op::stream_sync, .stream = step.stream});
  const int value = step.value, values = count < 10 && drafter.random.chance(30) ? 1 : 251;
  for (int i = 0; i < count; ++i) {
    drafter.add(step);
    step.holds = step.stream = 0;
    step.operands[0].offset += target_step, step.operands[1].offset += source_step;
    step.value = value + (i + 1) % values;
  }
  drafter.download(target, step);
  drafter.add({.op = Op::stream_sync});
}

}  // namespace

Program draw_repeats(Drafter drafter, Op op, std::size_t buffer_size, int rounds) {
  return Repeats(std::move(drafter), op, buffer_size, rounds).take_program();
}

Program draw_triples(Drafter drafter, Op last) {
  const Operation& row = operation(last);
  drafter.add_plain_buffers(32 * kKiB);
  const int spare = static_cast<int>(drafter.program.buffers.size());
  drafter.program.buffers.push_back({Buffer::Kind::device, 32 * kKiB});
  drafter.make_objects();
  std::vector<Op> writers = drafter.data_operations();
  std::erase_if(writers, [](Op op) {
    return operation(op).is_kernel() || operation(op).operands[0].side == Side::host;
  });
  // Each has a source of its own, which is new.
  const auto prepare_write = [&](Op op, Step::Place place, std::size_t source) {
    Step write = drafter.draw_plain(op);
    write.operands = {place, {op == Op::copy ? spare : write.operands[1].buffer, source, place.size}};
    if (drafter.has_kernels() || drafter.random.chance(50)) write.value = 0;
    if (operation(op).is_copy()) drafter.refresh(write.operands[1], write);
    return write;
  };
  for (std::size_t i = 0; i < row.operands.size(); ++i) {
    if (row.operands[i].side == Side::host || is_list(row.operands[i].content)) continue;
    for (const Op first : writers) {
      for (const Op second : writers) {
        Step step = drafter.draw_plain(last);
        if (step.work) step.value = 1;
        const std::array writes = {prepare_write(first, step.operands[i], 0),
                                   prepare_write(second, step.operands[i], 16 * kKiB)};
        drafter.prepare(step);
        for (const Step& one : {writes[0], writes[1], step}) drafter.add(one);
        drafter.download(step.operands[0], step);
        drafter.add({.op = Op::stream_sync});
      }
    }
  }
  return std::move(drafter.program);
}

Program draw_rows(Drafter drafter, std::size_t piece) {
  constexpr int kCount = 4;
  const auto width = static_cast<std::ptrdiff_t>(piece);
  drafter.add_plain_buffers(5 * kCount * piece);
  drafter.make_objects();
  drafter.fill_buffers();
  for (const Op op : drafter.commands()) {
    for (const std::ptrdiff_t target_step : {1, 2, -1, 0}) {
      for (const std::ptrdiff_t source_step : {1, 2, -1, 0}) {
        Step step = drafter.draw_plain(op, drafter.random.among(kHostKinds));
        for (Step::Place& place : step.operands) place = {place.buffer, kCount * piece, piece};
        if (op == Op::copy) step.operands[1].buffer = (step.operands[0].buffer + 1) % kKernelBuffers;
        if (operation(op).is_copy()) drafter.refresh({step.operands[1].buffer, 0, 5 * kCount * piece}, step);
        add_row(drafter, step, kCount, target_step * width, source_step * width);
      }
    }
  }
  // Each copy reads what the one before wrote, up and down one allocation.
  for (const std::ptrdiff_t way : {width, -width}) {
    const std::size_t start = 2 * kCount * piece;
    add_row(drafter, {.op = Op::copy, .operands = {{{0, start + way, piece}, {0, start, piece}}}}, kCount,
            way, way);
  }
  return std::move(drafter.program);
}

Program draw_deep_row(Drafter drafter, int count) {
  constexpr std::ptrdiff_t kPiece = 24;
  const std::size_t size = count * kPiece;
  for (const Buffer::Kind kind : {Buffer::Kind::device, Buffer::Kind::device, Buffer::Kind::pinned})
    drafter.add_buffer(kind, size);
  drafter.make_objects();
  for (const Op op : drafter.commands()) {
    Step step = drafter.draw_plain(op);
    if (op == Op::copy) step.operands[1].buffer = 1 - step.operands[0].buffer;
    for (Step::Place& place : step.operands) place = {place.buffer, 0, kPiece};
    if (operation(op).is_copy()) drafter.refresh({step.operands[1].buffer, 0, size}, step);
    step.holds = count / 60, step.value = 1;
    add_row(drafter, step, count, kPiece, kPiece);
  }
  return std::move(drafter.program);
}

Program draw_long_rows(Drafter drafter, std::size_t piece, std::size_t ring) {
  const int count = static_cast<int>(ring / piece) + 2;
  for (const Buffer::Kind kind : {Buffer::Kind::device, Buffer::Kind::pinned, Buffer::Kind::pageable})
    drafter.add_buffer(kind, count * piece);
  drafter.make_objects();
  for (const HostKind host : kHostKinds) {
    for (const Op op : {Op::upload, Op::download}) {
      Step step = drafter.draw_plain(op, host);
      for (Step::Place& place : step.operands) place = {place.buffer, 0, piece};
      if (op == Op::upload) drafter.refresh({step.operands[1].buffer, 0, count * piece}, step);
      step.holds = 4 + count / 25 +
                   static_cast<int>(std::max(ring / kMiB, std::min<std::size_t>(4 * ring / kMiB, 32)));
      // A ring may be a stream's, which all of them have to wait in, or a thread's.
      step.stream = ring > 8 * kMiB ? 0 : 1;
      add_row(drafter, step, count, static_cast<std::ptrdiff_t>(piece), static_cast<std::ptrdiff_t>(piece));
    }
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
