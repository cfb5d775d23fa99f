#include "programs/endurance.hpp"

namespace accord::check {

Program draw_crowd(Drafter drafter, int count) {
  Random& random = drafter.random;
  // Most are of one size class, which then needs several slabs.
  const std::size_t usual = 256 << random.below(4);
  for (int buffer = 0; buffer < count; ++buffer) {
    const Buffer::Kind kind = buffer % 2 == 0 ? Buffer::Kind::pinned : Buffer::Kind::device;
    drafter.add_buffer(kind, random.chance(60)
                                 ? usual - random.below(usual / 4)
                                 : 1 + random.below(random.among<std::size_t>({64, 4 * kKiB, 40 * kKiB})));
  }
  drafter.make_objects();
  drafter.fill_buffers();
  std::vector<int> replaced;
  for (int buffer = 0; buffer < count; ++buffer) {
    if (random.chance(50)) replaced.push_back(buffer);
  }
  random.shuffle(replaced);
  for (const int buffer : replaced)
    drafter.add({.op = drafter.program.buffers[buffer].release(), .operands = {{{buffer}}}});
  random.shuffle(replaced);
  for (const int buffer : replaced) drafter.refresh({buffer, 0, drafter.program.buffers[buffer].size}, {});
  return std::move(drafter.program);
}

Program draw_far_blocks(Drafter drafter, Op multiply) {
  // Past 21 bits, and so past what any three offsets in one word can have.
  constexpr int kShift = 1 << 21;
  Random& random = drafter.random;
  for (int buffer = 0; buffer < kKernelBuffers; ++buffer)
    drafter.add_buffer(Buffer::Kind::device, kShift * sizeof(double) + kLargestDrawnOperand + kKernelSlack);
  for (const int entries : {300, 40, 3, 1}) {
    for (int Product::*offset : {&Product::a, &Product::b, &Product::c}) {
      std::vector<Product> products =
          draw_work(random, {multiply, dbcsr_type_real_8, {draw_shape(random, ShapeClass::common)}, entries})
              ->products();
      for (Product& product : products) product.*offset += kShift;
      Step launch = drafter.draw(
          multiply, {.alignment = 64, .work = std::make_shared<const KernelWork>(products, true)});
      launch.value = 1;
      for (int operand = 0; operand < kKernelBuffers; ++operand) launch.operands[operand].buffer = operand;
      if (drafter.program.steps.empty()) drafter.fill_buffers();
      drafter.add(launch);
    }
  }
  return std::move(drafter.program);
}

Program draw_turnover(Drafter drafter, Op destroy, int rounds) {
  Random& random = drafter.random;
  const Operation& row = operation(destroy);
  // Buffer 0, stream 0 and event 0 are the ones that may come and go.
  drafter.add_buffer(destroy == Op::release_pinned ? Buffer::Kind::pinned : Buffer::Kind::device, kSmall);
  drafter.add_buffer(Buffer::Kind::device, kSmall);
  drafter.streams = drafter.events = 2;
  drafter.make_objects();
  std::array<int, 3> threads{};
  for (int round = 0; round < rounds; ++round) {
    // A thread that hands over at every step would spend its time waiting for a core.
    if (round % 16 == 0)
      threads = {random.between(0, kTeamSize - 1), random.between(0, kTeamSize - 1),
                 random.between(0, kTeamSize - 1)};
    const std::size_t more = random.below(round % 16 == 0 ? kMiB : kSmall);
    if (row.frees())
      drafter.add({.op = drafter.program.buffers[0].allocation(),
                   .operands = {{{0, 0, more}}},
                   .thread = threads[0]});
    const Step::Place own = {0, random.below(kSmall / 64) * 64, 64}, lasting = {1, own.offset, own.size};
    if (row.frees() || round % 8 == 0) {
      const Op op = destroy == Op::release_pinned ? Op::download : random.among({Op::zero, Op::copy});
      drafter.add({.op = op, .operands = {own, lasting}, .thread = threads[0]});
    }
    // A new event is done, whatever its slot stood for. Only by a recommendation may that still be pending.
    if (destroy == Op::destroy_event) drafter.add({.op = Op::query, .thread = threads[0]});
    const bool held = drafter.program.recommended && round % 256 == 0 && destroy == Op::destroy_event;
    drafter.add({.op = Op::record, .thread = threads[0], .holds = held ? 12 : 0});
    if (random.chance(30)) drafter.add({.op = Op::wait, .stream = 1, .thread = threads[0]});
    if (random.chance(drafter.program.recommended && round % 512 < 256 ? 0 : 10))
      drafter.add({.op = random.among({Op::query, Op::event_sync}), .thread = threads[1]});
    drafter.add({.op = destroy,
                 .thread = threads[row.frees() ? 2 : 0],
                 .wait = random.among({WaitKind::stream_sync, WaitKind::event_sync})});
  }
  return std::move(drafter.program);
}

Program draw_refused_turnover(Drafter drafter) {
  for (const std::size_t size : {std::size_t{100}, kSmall, 64 * kKiB, 2 * kMiB}) {
    for (const Buffer::Kind kind : {Buffer::Kind::device, Buffer::Kind::pinned})
      drafter.add_buffer(kind, size);
  }
  for (const int pinned : {0, 1}) {
    drafter.fill_buffers();
    for (int buffer = 0; buffer < 8; ++buffer) {
      drafter.download({buffer, 0, drafter.program.buffers[buffer].size}, {});
      drafter.add({.op = drafter.program.buffers[buffer].release(), .operands = {{{buffer}}}});
    }
    drafter.add({.op = Op::allocate_too_much, .value = pinned});
  }
  drafter.fill_buffers();
  return std::move(drafter.program);
}

Program draw_heirs(Drafter drafter) {
  drafter.add_buffer(Buffer::Kind::pinned, 64 * kKiB);
  for (int number = 0; number < 4 * kTeamSize; ++number) {
    const Step own = {.op = Op::record, .stream = number, .event = number, .thread = number % kTeamSize};
    Step inherited = own;
    inherited.stream = inherited.event = std::max(number - kTeamSize, own.thread);
    for (const std::size_t size : {std::size_t{100}, kSmall, 64 * kKiB}) {
      for (const Buffer::Kind kind : {Buffer::Kind::device, Buffer::Kind::pinned}) {
        drafter.add_buffer(kind, size);
        drafter.refresh({static_cast<int>(drafter.program.buffers.size()) - 1, 0, size},
                        size == kSmall ? inherited : own);
      }
    }
    drafter.add(own), drafter.add(inherited);
    if (own.thread + 1 == kTeamSize) drafter.add({.op = Op::end_threads});
  }
  return std::move(drafter.program);
}

Program draw_passing_threads(Drafter drafter, int threads) {
  drafter.program.threads = ThreadKind::plain;
  for (int thread = 0; thread < kTeamSize; ++thread) {
    drafter.add_buffer(Buffer::Kind::device, kSmall);
    drafter.add_buffer(thread % 2 == 0 ? Buffer::Kind::pinned : Buffer::Kind::pageable, kSmall);
  }
  for (int count = 0; count < threads; ++count) {
    const int thread = count % kTeamSize;
    const Step::Place device = {2 * thread, 0, 64}, host = {2 * thread + 1, 0, 64},
                      back = {host.buffer, 64, 64};
    const auto add = [&](Op op, std::array<Step::Place, kMaxOperands> operands = {}) {
      drafter.add({.op = op,
                   .stream = thread,
                   .event = thread,
                   .operands = operands,
                   .value = count,
                   .thread = thread});
    };
    add(Op::host_write, {host}), add(Op::upload, {device, host}), add(Op::download, {back, device});
    for (const Op op : {Op::record, Op::event_sync, Op::destroy_event, Op::destroy_stream}) add(op);
    add(Op::release, {device});
    // A serial call ends the threads.
    if (thread + 1 == kTeamSize) drafter.add({.op = Op::activate});
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
