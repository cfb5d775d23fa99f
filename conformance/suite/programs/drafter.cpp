#include "programs/drafter.hpp"

#include <algorithm>
#include <bit>

namespace accord::check {

Drafter::Drafter(std::uint64_t seed, std::string name, Interface interface, bool recommended)
    : random(Random(seed).next()),
      program{.name = std::move(name), .recommended = recommended},
      interface_(interface) {
  for (const Operation& row : all_operations()) {
    if (row.drawn_for(interface, recommended)) operations_.push_back(row.op);
  }
}

std::vector<Op> Drafter::data_operations() const {
  std::vector<Op> chosen = operations_;
  std::erase_if(chosen, [](Op op) { return !operation(op).moves_data(); });
  return chosen;
}

std::vector<libsmm_acc_data_t> Drafter::types_for(Op op) {
  if (op != Op::multiply_stack) return {dbcsr_type_real_8};
  return {dbcsr_type_real_8, dbcsr_type_real_4, dbcsr_type_complex_4, dbcsr_type_complex_8};
}

std::vector<HostKind> Drafter::host_kinds_for(Op op) {
  const Operation& row = operation(op);
  if (row.call == nullptr) return {};
  if (std::ranges::count(row.operands, Side::host, &Operand::side) == 0) return {HostKind::pinned};
  return {kHostKinds.begin(), kHostKinds.end()};
}

std::vector<Op> Drafter::commands() const {
  std::vector<Op> chosen = operations_;
  std::erase_if(chosen, [](Op op) { return operation(op).orders != Orders::behind_stream; });
  return chosen;
}

void Drafter::allow_failures() {
  program.stores_errors = true;
  std::erase(operations_, Op::last_error);
  for (const Operation& row : all_operations()) {
    if (row.fails && row.offered_by(interface_)) operations_.insert(operations_.begin(), row.op);
  }
}

void Drafter::add_buffer(Buffer::Kind kind, std::size_t size) {
  buffers_of_kind_[static_cast<int>(kind)].push_back(static_cast<int>(program.buffers.size()));
  program.buffers.push_back({kind, size});
}

void Drafter::add_plain_buffers(std::size_t size) {
  for (int buffer = 0; buffer < kKernelBuffers; ++buffer) add_buffer(Buffer::Kind::device, size);
  add_buffer(Buffer::Kind::pinned, size);
  add_buffer(Buffer::Kind::pageable, size);
}

void Drafter::make_objects(int priority) {
  for (int stream = 0; stream < streams; ++stream) {
    add({.op = Op::create_stream,
         .stream = stream,
         .value = priority < kPriorities ? priority : random.between(0, kPriorities - 1)});
  }
  for (int event = 0; event < events; ++event) add({.op = Op::create_event, .event = event});
  for (int buffer = 0; buffer < std::ssize(program.buffers); ++buffer)
    add({.op = program.buffers[buffer].allocation(), .operands = {{{buffer}}}});
}

void Drafter::fill_buffers() {
  for (const std::vector<int>& buffers : buffers_of_kind_) {
    for (const int buffer : buffers) refresh({buffer, 0, program.buffers[buffer].size}, {});
  }
  add({.op = Op::stream_sync});
}

int Drafter::draw_buffer(Buffer::Kind kind) { return random.among(buffers_of_kind_[static_cast<int>(kind)]); }

std::size_t Drafter::draw_size(SizeClass kind, std::size_t room) {
  const std::size_t power =
      std::max<std::size_t>(std::bit_floor(room) >> random.below(random.among({3, 12})), 1);
  const std::array<std::size_t, kSizeClasses> sizes = {random.below(17), 17 + random.below(1000),
                                                       power + random.among({0, 0, 1, 8}) - random.below(2),
                                                       random.below(room + 1) >> random.below(3), room};
  return std::min(room, sizes[static_cast<int>(kind)]);
}

// Mostly each buffer keeps its part, so that launches meet what earlier ones left.
void Drafter::place_kernel_operands(Step& step, const Traits& traits) {
  const std::vector<Operand>& operands = operation(step.op).operands;
  std::vector<int> buffers = buffers_of_kind_[static_cast<int>(Buffer::Kind::device)];
  if (random.below(4) == 0) random.shuffle(buffers);
  // DBCSR transposes what it then multiplies by, and takes the norms of it.
  if (step.op == Op::transpose && random.below(2) == 0) std::swap(buffers[0], buffers[2]);
  if (step.op == Op::transpose) std::swap(buffers[1], buffers[3]);
  const bool interior = (interface_ == Interface::libsmm || program.recommended) && traits.alignment < 64;
  for (std::size_t i = 0; i < operands.size() && operands[i].side == Side::device; ++i) {
    const bool matrix = is_matrix(operands[i].content);
    const std::size_t elements = interior || !matrix ? random.among({0, 0, 0, 1, 2, 3, 1001}) : 0;
    // Short lists of different kernels mostly lie apart.
    const std::size_t start = matrix || random.chance(25) ? 0
                              : step.op == Op::transpose  ? 4 * kKiB
                              : step.op == Op::norms      ? 8 * kKiB
                                                          : 0;
    step.operands[i] = {buffers[i], start + elements * (matrix ? size_of(step.type) : sizeof(int)),
                        step.work->bytes_of(operands[i].content, step.type)};
  }
  if (step.op == Op::multiply_batch) step.value = random.among({1, 1, 1, -1, 2, -3, 0});
  if (step.op == Op::multiply_stack) step.value = random.among({0, 0, 0, 1, 3, 70});
}

// B is A itself, or lies behind it, and C may lie behind both.
void Drafter::share_buffers(Step& kernel) {
  Step::Place &a = kernel.operands[1], &b = kernel.operands[2];
  const std::size_t room = program.buffers[a.buffer].size;
  const Step::Place shared_b = {a.buffer, random.chance(30) ? a.offset : a.end(), b.size};
  if (shared_b.end() > room) return;
  b = shared_b;
  const Step::Place shared_c = {a.buffer, std::max(a.end(), b.end()), kernel.operands[0].size};
  if (shared_c.end() <= room && random.chance(30)) kernel.operands[0] = shared_c;
}

Step Drafter::draw_plain(Op op, HostKind host) {
  Traits traits{.size = SizeClass::small, .alignment = 64, .host = host};
  if (operation(op).is_kernel()) {
    std::shared_ptr<const KernelWork>& work = plain_work_[op];
    if (!work) work = draw_work(random, {op, traits.type, {{5, 5, 5}}, 5});
    traits.work = work;
  }
  return draw(op, traits);
}

Step Drafter::draw_slow(Op op, int entries) {
  if (!operation(op).is_kernel()) return draw_plain(op);
  std::vector<Product> products(entries);
  for (int i = 0; i < entries; ++i) {
    products[i] = op == Op::transpose ? Product{{23, 22, 0}, 0, 0, 506 * i, 0}
                  : op == Op::norms   ? Product{{46, 0, 46}, i, 0, 0, 0}
                                      : Product{{23, 23, 23}, i % 7, i % 5, 529 * (i % 3), 0};
  }
  Step kernel = draw(op, {.alignment = 64, .work = std::make_shared<const KernelWork>(products, true)});
  kernel.value = 1;
  return kernel;
}

Step Drafter::draw(Op op, const Traits& traits) {
  const Operation& row = operation(op);
  Step step{.op = op,
            .stream = random.between(0, streams - 1),
            .event = random.between(0, events - 1),
            .value = random.between(0, op == Op::host_write || random.below(8) == 0 ? 1 << 20 : 255),
            .type = traits.type};
  if (row.is_kernel()) {
    step.work = traits.work;
    place_kernel_operands(step, traits);
    return step;
  }
  const bool pageable =
      op == Op::release_pageable || (traits.host == HostKind::pageable && op != Op::release_pinned);
  std::size_t room = SIZE_MAX;
  for (std::size_t i = 0; i < row.operands.size(); ++i) {
    using Kind = Buffer::Kind;
    const Kind kind = row.operands[i].side == Side::device ? Kind::device
                      : pageable                           ? Kind::pageable
                                                           : Kind::pinned;
    step.operands[i].buffer = draw_buffer(kind);
    room = std::min(room, program.buffers[step.operands[i].buffer].size);
  }
  if (row.operands.empty() || row.frees()) return step;
  std::size_t size = op == Op::view ? 0 : draw_size(traits.size, room);
  if (size >= traits.alignment && random.below(4) != 0) size -= size % traits.alignment;
  for (Step::Place& place : std::span(step.operands).first(row.operands.size())) {
    const std::size_t last = program.buffers[place.buffer].size - size, any = random.below(last + 1);
    const std::size_t offset = random.among<std::size_t>({0, last, any, any, any % 256});
    place = {place.buffer, offset - offset % traits.alignment, size};
  }
  // Both ends equally far from an alignment, which invites a head and a tail around wide moves.
  if (row.is_copy() && random.chance(30)) {
    const std::size_t phase = step.operands[0].offset % 64;
    step.operands[1].offset = std::max<std::size_t>(step.operands[1].offset / 64, 1) * 64 - 64 + phase;
  }
  // A copy to the bytes next door, which a following one may take for its source.
  if (op == Op::copy && random.chance(15))
    step.operands[0] = {step.operands[1].buffer, step.operands[1].end(), size};
  fit(step);
  return step;
}

void Drafter::fit(Step& step) {
  const Operation& row = operation(step.op);
  if (row.is_kernel() || !row.moves_data()) return;
  const std::span places = std::span(step.operands).first(row.operands.size());
  for (bool apart = false; !apart;) {
    std::size_t size = SIZE_MAX;
    for (const Step::Place& place : places)
      size = std::min({size, place.size, program.buffers[place.buffer].size});
    for (Step::Place& place : places) {
      const std::size_t room = program.buffers[place.buffer].size - size;
      place = {place.buffer, place.offset <= room ? place.offset : place.offset % (room + 1) / 8 * 8, size};
    }
    apart = row.needs != Needs::disjoint_operands || !places[0].overlaps(places[1]);
    if (!apart) places[1].buffer = draw_buffer(Buffer::Kind::device);
  }
}

void Drafter::change_buffer(Step& step, std::size_t operand) {
  const Operation& row = operation(step.op);
  if (row.is_kernel() && row.operands[operand].side == Side::host) return;
  Step::Place place = step.operands[operand];
  place.buffer = draw_buffer(program.buffers[place.buffer].kind);
  aim(step, static_cast<int>(operand), place);
}

void Drafter::aim(Step& step, int operand, Step::Place target) {
  const Operation& row = operation(step.op);
  if (row.is_kernel()) {
    if (shares_buffers(step)) return;
    const int before = step.operands[operand].buffer;
    for (std::size_t i = 0; i < row.operands.size() && row.operands[i].side == Side::device; ++i) {
      if (step.operands[i].buffer == target.buffer) step.operands[i].buffer = before;
    }
    step.operands[operand].buffer = target.buffer;
    return;
  }
  for (Step::Place& place : step.operands) place.size = target.size;
  step.operands[operand] = target;
  if (operand == 1 && row.needs == Needs::disjoint_operands) {
    while (step.operands[0].buffer == target.buffer)
      step.operands[0].buffer = draw_buffer(Buffer::Kind::device);
  }
  fit(step);
}

std::vector<std::pair<int, int>> Drafter::meeting_points(Op earlier, Op later, Overlap overlap) {
  const auto suits = [](Op op, const Operand& operand, bool written) {
    if (operation(op).is_kernel() && operand.side == Side::host) return false;
    return written ? operand.is_written() || operand.use == Operand::Use::frees : operand.is_read();
  };
  const std::vector<Operand>&firsts = operation(earlier).operands, &seconds = operation(later).operands;
  std::vector<std::pair<int, int>> points;
  for (int i = 0; i < std::ssize(firsts); ++i) {
    for (int j = 0; j < std::ssize(seconds); ++j) {
      if (firsts[i].side == seconds[j].side &&
          suits(earlier, firsts[i], overlap != Overlap::write_after_read) &&
          suits(later, seconds[j], overlap != Overlap::read_after_write))
        points.emplace_back(i, j);
    }
  }
  return points;
}

void Drafter::make_conflict(Step& earlier, Step& later, Overlap overlap) {
  const auto points = meeting_points(earlier.op, later.op, overlap);
  if (points.empty()) return;
  const auto [i, j] = random.among(points);
  const Operation& row = operation(later.op);
  if (row.frees()) {
    const Buffer& buffer = program.buffers[earlier.operands[i].buffer];
    later.op = buffer.release(), later.operands[0].buffer = earlier.operands[i].buffer;
    return;
  }
  const bool earlier_moves = row.is_kernel() && !operation(earlier.op).is_kernel();
  Step::Place target = earlier_moves ? later.operands[j] : earlier.operands[i];
  // Sometimes only its first or its last bytes.
  if (random.below(3) == 0) {
    const std::size_t part = std::min(target.size, 8 + random.below(target.size + 1) / 8 * 8);
    target = {target.buffer, random.below(2) == 0 ? target.offset : target.end() - part, part};
  }
  // Or from before its start.
  if (random.below(5) == 0) target.offset -= std::min(target.offset, target.size / 2) / 16 * 16;
  earlier_moves ? aim(earlier, i, target) : aim(later, j, target);
}

// Pinned memory that no drawn step uses, as a ring.
Step::Place Drafter::transit(std::size_t size) {
  if (transit_ < 0) {
    const std::size_t largest = std::ranges::max(program.buffers, {}, &Buffer::size).size;
    transit_ = static_cast<int>(program.buffers.size());
    program.buffers.push_back({Buffer::Kind::pinned, largest + std::min(15 * largest, 2 * kMiB)});
  }
  if (transit_used_ + size > program.buffers[transit_].size) transit_used_ = 0;
  return {transit_, std::exchange(transit_used_, (transit_used_ + size + 15) / 16 * 16), size};
}

void Drafter::refresh(Step::Place place, const Step& like) {
  const bool on_device = program.buffers[place.buffer].kind == Buffer::Kind::device;
  Step step{.op = Op::host_write,
            .stream = like.stream,
            .event = like.event,
            .operands = {on_device ? transit(place.size) : place},
            .value = random.between(0, 1 << 20),
            .type = like.type,
            .thread = like.thread,
            .wait = like.wait};
  if (has_kernels() && place.offset % 16 == 0 && place.size % 8 == 0) step.op = Op::host_numbers;
  add(step);
  step.op = Op::upload, step.operands = {place, step.operands[0]};
  if (on_device) add(step);
}

void Drafter::download(Step::Place place, const Step& like) {
  if (program.buffers[place.buffer].kind != Buffer::Kind::device) return;
  add({.op = Op::download,
       .stream = like.stream,
       .event = like.event,
       .operands = {transit(place.size), place},
       .thread = like.thread,
       .wait = like.wait,
       .only_if_ordered = like.only_if_ordered});
}

void Drafter::prepare(Step step) {
  step.only_inputs = true, step.only_if_ordered = false, step.holds = 0;
  if (operation(step.op).is_kernel()) program.steps.push_back(step);
}

void Drafter::add(const Step& step) {
  program.steps.push_back(step);
  const bool multiplies = step.op == Op::multiply_stack || step.op == Op::multiply_batch;
  if (multiplies && program.recommended && !shares_buffers(step) && random.chance(15))
    share_buffers(program.steps.back());
  cost_ += static_cast<double>(step.operands[0].size) +
           (step.work ? step.work->terms() + 100.0 * step.work->entries() : 0);
}

}  // namespace accord::check
