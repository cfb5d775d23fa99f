#include "kernels/stack.hpp"

#include "harness/check.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// Where DBM puts the tasks of its second shard.
constexpr std::size_t kDbmTaskOffset = 720000;

Workload in_launch_order(Workload workload) {
  if (is_dbm() && workload.plan.sorted) workload.products = sorted_by_c(workload.products);
  return workload;
}

std::vector<Product> other_products(const Workload& workload) {
  return std::vector<Product>(workload.products.size(), workload.products.front());
}

}  // namespace

Stack::Stack(Workload given, StackLayout layout)
    : workload(in_launch_order(std::move(given))),
      a(encode(workload.a, workload.plan.type), layout.interior ? 3 * size_of(workload.plan.type) : 0),
      b(stored_b(workload, layout.transpose_on_device),
        layout.interior ? 1001 * size_of(workload.plan.type) : 0),
      c(encode(workload.c, workload.plan.type), layout.interior ? 5 * size_of(workload.plan.type) : 0),
      entries(device_entries_of(workload.products, workload.plan.sorted), is_dbm()          ? kDbmTaskOffset
                                                                          : layout.interior ? 4
                                                                                            : 0),
      host_entries(std::max(host_entries_of(workload.products).size(), kLeastArray),
                   is_dbm() ? HostKind::pinned : HostKind::pageable),
      host_argument(host_entries.data()) {
  restore_host_entries();
  if (layout.transpose_on_device)
    Transposition(workload, layout.interior ? 12 : 0).apply(b.span().data, Stream());
}

Operands Stack::operands() const {
  return {host_argument, entries.span().data, a.span().data, b.span().data, c.span().data};
}

bool Stack::launch(const Stream& stack_stream, const Stream& c_stream) const {
  return launch_products(workload.plan, operands(), stack_stream, c_stream);
}

void Stack::expect_result(int launches) const {
  if (const auto difference = workload.difference(decode(read(c.span()), workload.plan.type), launches)) {
    fail(fmt::format("{}{}: {}", workload.plan.text(), launches == 0 ? ", which was declined" : "",
                     *difference));
  }
  expect("A after " + workload.plan.text(), read(a.span()), HasBytes(a.contents()));
}

Bytes Stack::other_device_entries() const { return device_entries_of(other_products(workload), false); }

void Stack::spoil_host_entries() const { host_entries.assign(host_entries_of(other_products(workload))); }

void Stack::restore_host_entries() const {
  if (!workload.products.empty()) host_entries.assign(host_entries_of(workload.products));
}

void Stack::shift_offsets(int Product::*offset, int shift) const {
  std::vector<Product> products = workload.products;
  for (Product& product : products) product.*offset += shift;
  host_entries.assign(host_entries_of(products));
  write(entries.span(), device_entries_of(products, workload.plan.sorted));
}

bool KernelSweep::multiply(const WorkloadPlan& plan, StackLayout layout) {
  return multiply(Stack(Workload(plan), layout));
}

bool KernelSweep::multiply(const Stack& stack) {
  const Bytes b_before = read(stack.b.span());
  const Stream stream;
  const bool accepted = stack.launch(stream);
  stream.sync();
  stack.expect_result(accepted ? 1 : 0);
  expect("B after " + stack.workload.plan.text(), read(stack.b.span()), HasBytes(b_before));
  const std::lock_guard lock(mutex_);
  accepted_ += accepted ? 1 : 0;
  if (!accepted) declined_.insert(stack.workload.plan.kind());
  return accepted;
}

void KernelSweep::note_declined() const {
  if (!declined_.empty()) note("declined: " + support::join({declined_.begin(), declined_.end()}, ", "));
}

void KernelSweep::finish() const {
  note_declined();
  if (accepted_ == 0) not_applicable("every such stack was declined, with C untouched");
}

std::vector<WorkloadPlan> unusual_plans() {
  return {{{{4, 4, 4}, {6, 6, 6}}},
          {{{4, 4, 4}, {5, 81, 7}}},
          {.shapes = {{5, 5, 5}}, .type = dbcsr_type_real_4},
          {.shapes = {{5, 5, 5}}, .type = dbcsr_type_complex_8},
          {{{71, 73, 77}}, 5},
          {{{200, 200, 2}}, 5}};
}

Stack warmed_up(const WorkloadPlan& plan) {
  start_kernels();
  Stack stack{Workload(plan)};
  if (!stack.launch(Stream())) not_applicable(stack.workload.plan.text() + " was declined");
  stack.c.restore();
  return stack;
}

}  // namespace accord::check
