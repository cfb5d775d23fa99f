#include "programs/changes.hpp"

namespace accord::check {
namespace {

// The blocks of a transposition cannot repeat, and floats have little room for longer sums.
std::shared_ptr<const KernelWork> of_other_length(const Step& kernel, Random& random) {
  std::vector<Product> products = kernel.work->products();
  const std::size_t length = products.size();
  const bool may_grow = kernel.op != Op::transpose && kernel.type == dbcsr_type_real_8 &&
                        kernel.work->terms() < 1e6 && 8 * length < kLongestStack;
  products.resize(may_grow && random.chance(60) ? random.among({length + 1, 7 * length + 3})
                                                : (length + 1) / 2);
  for (std::size_t i = length; i < products.size(); ++i) products[i] = products[i - length];
  return std::make_shared<const KernelWork>(products, kernel.work->one_shape(), kernel.work->skipped());
}

std::shared_ptr<const KernelWork> of_other_shape(const Step& kernel, Random& random) {
  const Shape shape = kernel.work->products().front().shape;
  const Shape sibling = sibling_of({shape.m, std::max(shape.n, 1), std::max(shape.k, 1)}, random);
  if (1.0 * sibling.m * sibling.n * sibling.k * kernel.work->entries() > 3e6) return kernel.work;
  return draw_work(random, {kernel.op, kernel.type, {sibling}, kernel.work->entries()});
}

// The same arrays, unless they are too short for the work.
void give_work(const Drafter& drafter, Step& kernel, std::shared_ptr<const KernelWork> work) {
  Step changed = kernel;
  changed.work = std::move(work);
  const std::vector<Operand>& operands = operation(kernel.op).operands;
  for (std::size_t i = 0; i < operands.size() && operands[i].side == Side::device; ++i) {
    Step::Place& place = changed.operands[i];
    place.size = changed.work->bytes_of(operands[i].content, kernel.type);
    if (place.end() > drafter.program.buffers[place.buffer].size) return;
  }
  if (changed.work->entries() > 0 && !Drafter::shares_buffers(kernel)) kernel = changed;
}

void change_range(Drafter& drafter, Step& step, Change how, std::size_t gap) {
  const std::size_t size = step.operands[0].size;
  if (how == Change::size) {
    const std::size_t other = drafter.random.among({size / 2, size + 8, size * 2});
    for (Step::Place& place : step.operands) place.size = other;
  } else {
    if (how != Change::next_source)
      step.operands[0].offset += size + (how == Change::skip_in_target ? gap : 0);
    step.operands[1].offset += size + (how == Change::skip_in_source ? gap : 0);
  }
}

}  // namespace

bool applies(Change how, const Step& step) {
  const Operation& row = operation(step.op);
  if (how == Change::value)
    return step.op == Op::multiply_batch || step.op == Op::fill || step.op == Op::sync_memset;
  if (how >= Change::list) return row.is_kernel();
  if (how >= Change::next_ranges) return row.moves_data() && !row.is_kernel();
  return how != Change::event && row.moves_data();
}

void change(Drafter& drafter, Step& step, Change how, std::size_t gap) {
  const Operation& row = operation(step.op);
  Random& random = drafter.random;
  step.holds = 0;
  if (how == Change::stream) step.stream = (step.stream + 1) % drafter.streams;
  if (how == Change::event) step.event = (step.event + 1) % drafter.events;
  if (how == Change::thread) step.thread = (std::max(step.thread, 0) + 1) % kTeamSize;
  if (how == Change::buffer && !row.operands.empty())
    drafter.change_buffer(step, random.below(row.operands.size()));
  if (how < Change::value || !applies(how, step)) return;
  if (how == Change::value) {
    step.value = !row.is_kernel() ? step.value + 1 : step.value == 1 ? random.among({-1, 2}) : 1;
  } else if (!row.is_kernel()) {
    change_range(drafter, step, how, gap);
    drafter.fit(step);
  } else {
    give_work(drafter, step,
              how == Change::size   ? of_other_length(step, random)
              : how == Change::list ? near_copy_of(*step.work, step.op, random)
                                    : of_other_shape(step, random));
  }
}

}  // namespace accord::check
