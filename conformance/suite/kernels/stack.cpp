#include "kernels/stack.hpp"

#include "harness/check.hpp"
#include "harness/journal.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

Workload in_launch_order(const Backend& backend, Workload workload) {
  if (is_dbm(backend) && workload.plan.sorted) workload.products = sorted_by_c(workload.products);
  return workload;
}

std::vector<Product> other_products(const Workload& workload) {
  return std::vector<Product>(workload.products.size(), workload.products.front());
}

// DBM puts the tasks of its second shard behind those of the first.
std::size_t entries_lead(const Backend& backend, StackLayout layout) {
  if (is_dbm(backend)) return kBatchBufferSize;
  return layout.interior ? sizeof(int) : 0;
}

}  // namespace

Stack::Stack(Backend& backend, Workload given, StackLayout layout)
    : workload(in_launch_order(backend, std::move(given))),
      a(backend, encode(workload.a, workload.plan.type),
        layout.interior ? 3 * size_of(workload.plan.type) : 0),
      b(backend, stored_b(backend, workload, layout.transpose_on_device),
        layout.interior ? 1001 * size_of(workload.plan.type) : 0),
      c(backend, encode(workload.c, workload.plan.type),
        layout.interior ? 5 * size_of(workload.plan.type) : 0),
      entries(backend, device_entries_of(backend, workload.products, workload.plan.sorted),
              entries_lead(backend, layout)),
      host_entries(backend, std::max(host_entries_of(backend, workload.products).size(), kMinArray),
                   is_dbm(backend) ? HostKind::pinned : HostKind::pageable),
      host_argument(host_entries.data()) {
  restore_host_entries();
  if (layout.transpose_on_device)
    Transposition(backend, workload, layout.interior ? 12 : 0).apply(b.span().data, Stream(backend));
}

Operands Stack::operands() const {
  return {host_argument, entries.span().data, a.span().data, b.span().data, c.span().data};
}

bool Stack::launch(const Stream& stack_stream, const Stream& c_stream) const {
  return launch_products(workload.plan, operands(), stack_stream, c_stream);
}

void Stack::expect_result(int launches) const {
  if (const auto difference = workload.difference(decode(c.bytes(), workload.plan.type), launches)) {
    ADD_FAILURE() << fmt::format("{}{}: {}", workload.plan.text(),
                                 launches == 0 ? ", which was declined" : "", *difference);
  }
  EXPECT_THAT(a.bytes(), HasBytes(a.contents())) << "A after " + workload.plan.text();
}

Bytes Stack::other_device_entries() const {
  return device_entries_of(a.backend(), other_products(workload), false);
}

void Stack::spoil_host_entries() const {
  host_entries.assign(host_entries_of(a.backend(), other_products(workload)));
}

void Stack::restore_host_entries() const {
  if (!workload.products.empty()) host_entries.assign(host_entries_of(a.backend(), workload.products));
}

void Stack::shift_offsets(int Product::*offset, int shift) const {
  std::vector<Product> products = workload.products;
  for (Product& product : products) product.*offset += shift;
  host_entries.assign(host_entries_of(a.backend(), products));
  entries.assign(device_entries_of(a.backend(), products, workload.plan.sorted));
}

bool KernelSweep::multiply(const WorkloadPlan& plan, StackLayout layout) {
  return multiply(Stack(backend_, plan, layout));
}

bool KernelSweep::has_time_for(const WorkloadPlan& plan) {
  const Job& job = backend_.job();
  const std::lock_guard lock(mutex_);
  const bool late = !job.full && since_first_ && since_first_->seconds() > job.budget();
  (late && !tried_.contains(plan.kind()) ? left_out_ : tried_).insert(plan.kind());
  report_progress(fmt::format("{}, after {} other kinds", plan.text(), tried_.size() - 1));
  return tried_.contains(plan.kind());
}

bool KernelSweep::multiply(const Stack& stack) {
  if (!has_time_for(stack.workload.plan)) return true;
  const Bytes b_before = stack.b.bytes();
  const Stream stream(backend_);
  const bool accepted = stack.launch(stream);
  stream.sync();
  stack.expect_result(accepted ? 1 : 0);
  EXPECT_THAT(stack.b.bytes(), HasBytes(b_before)) << "B after " + stack.workload.plan.text();
  const std::lock_guard lock(mutex_);
  if (accepted && !since_first_) since_first_.emplace();
  if (!accepted) declined_.insert(stack.workload.plan.kind());
  return accepted;
}

void KernelSweep::report_declined() const {
  if (!left_out_.empty()) {
    add_note(
        fmt::format("{}: {} of {} kinds of stack fitted in {:.2g} s; --full or a longer --timeout tries more",
                    name_of(backend_.job().interface), tried_.size(), tried_.size() + left_out_.size(),
                    backend_.job().budget()));
  }
  if (!declined_.empty()) add_note("declined: " + support::join({declined_.begin(), declined_.end()}, ", "));
}

void KernelSweep::finish() const {
  report_declined();
  if (!since_first_) not_applicable("every such stack was declined, with C untouched");
}

std::vector<WorkloadPlan> unusual_plans() {
  return {{{{4, 4, 4}, {6, 6, 6}}},
          {{{4, 4, 4}, {5, 81, 7}}},
          {.shapes = {{5, 5, 5}}, .type = dbcsr_type_real_4},
          {.shapes = {{5, 5, 5}}, .type = dbcsr_type_complex_8},
          {{{71, 73, 77}}, 5},
          {{{200, 200, 2}}, 5}};
}

Stack warmed_up(Backend& backend, int entries, Shape preferred) {
  backend.start_kernels();
  std::vector<Shape> shapes(kCommonestShapes.begin(), kCommonestShapes.end());
  shapes.insert(shapes.begin(), preferred);
  for (const Shape& shape : shapes) {
    Stack stack(backend, WorkloadPlan{{shape}, entries});
    if (!stack.launch(Stream(backend))) continue;
    stack.c.restore();
    return stack;
  }
  not_applicable(
      fmt::format("stacks of {} entries were declined for each common shape that was tried", entries));
}

}  // namespace accord::check
