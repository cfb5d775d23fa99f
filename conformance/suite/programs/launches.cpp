#include "programs/launches.hpp"

namespace accord::check {

void add_kernel_buffers(Drafter& drafter, std::size_t size) {
  for (int buffer = 0; buffer < kKernelBuffers; ++buffer)
    drafter.add_buffer(Buffer::Kind::device, size + kKernelSlack);
  drafter.make_objects();
  drafter.fill_buffers();
}

void add_launch(Drafter& drafter, Op op, std::shared_ptr<const KernelWork> work, int thread, int times,
                int alpha) {
  if (work->entries() == 0) return;
  Step launch = drafter.draw(op, {.alignment = 64, .work = std::move(work)});
  launch.value = alpha, launch.thread = thread, launch.wait = WaitKind::event_sync;
  for (int operand = 0; operand < kKernelBuffers; ++operand) launch.operands[operand].buffer = operand;
  if (op == Op::transpose) launch.operands[1].buffer = 3;
  for (int time = 0; time < times; ++time) drafter.add(launch);
  if (op == Op::norms) drafter.download(launch.operands[0], launch);
}

void add_launch(Drafter& drafter, Op op, const std::vector<Shape>& shapes, int entries) {
  add_launch(drafter, op, draw_work(drafter.random, {op, dbcsr_type_real_8, shapes, entries}));
}

}  // namespace accord::check
