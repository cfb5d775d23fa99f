#include "programs/chores.hpp"

#include <algorithm>

namespace accord::check {
namespace {

constexpr int kSeveralStreams = 9;
constexpr int kSeveralEvents = past(256);

// It has the spare buffer to itself, or is a kernel, which shares its buffers with the watched work.
Step small_command(Drafter& drafter, const Scene& scene, bool on_held) {
  std::vector<Op> operations = drafter.commands();
  std::erase_if(operations,
                [&](Op op) { return operation(op).is_kernel() != (on_held && drafter.has_kernels()); });
  Step command = drafter.draw_plain(drafter.random.among(operations));
  const std::vector<Operand>& operands = operation(command.op).operands;
  for (std::size_t i = 0; i < operands.size() && !command.work; ++i) {
    if (operands[i].side == Side::device) command.operands[i] = {scene.spare_buffer, 64 * i, 0};
    command.operands[i].size = 64;
  }
  return command;
}

}  // namespace

void Chore::add_to(Drafter& drafter, const Scene& scene, int rounds) const {
  const Step command = small_command(drafter, scene, calls[0].stream == On::held);
  for (int round = 0; round < rounds; ++round) {
    for (const Call& call : calls) {
      Step step = call.op ? Step{.op = *call.op, .operands = {{{scene.spare_buffer}}}} : command;
      step.stream = std::array{scene.held, scene.waiting, scene.spare_stream,
                               scene.spare_stream + round % kSeveralStreams}[static_cast<int>(call.stream)];
      step.event = call.event == On::held
                       ? scene.event
                       : scene.spare_event + (call.event == On::several ? round % kSeveralEvents : 0);
      step.thread = scene.thread;
      drafter.add(step);
    }
  }
}

std::vector<Chore> chores_of(const Drafter& drafter) {
  using enum Chore::On;
  const std::optional<Op> command;
  std::vector<Chore> chores = {
      {{{Op::record, held, held}}},
      {{{Op::record, held}}, true},
      {{{Op::record, spare, several}}, true},
      {{{Op::query, spare, held}}, true},
      {{{Op::wait, waiting, held}}},
      {{{Op::record, several, several}, {Op::wait, waiting, several}}},
      {{{Op::record}, {Op::destroy_event}}},
      {{{Op::create_stream}, {Op::destroy_stream}}},
      {{{command}, {Op::destroy_stream}}},
      {{{Op::allocate}, {Op::release}}},
      {{{command, held}}},
      {{{command}}},
      {{{command, held}, {Op::stream_sync, held}}, false, true},
      {{{command, held}, {Op::record, held, held}, {Op::event_sync, held, held}}, false, true},
      {{{command, held}, {Op::record, held, held}, {Op::poll, held, held}}, false, true},
      {{{Op::record, held, held}, {Op::wait, waiting, held}, {Op::stream_sync, waiting}}, false, true},
      {{{command}, {Op::device_sync}}, false, true}};
  std::erase_if(chores, [&](const Chore& chore) {
    return !drafter.offers(Op::poll) && std::ranges::count(chore.calls, Op::poll, &Chore::Call::op) > 0;
  });
  return chores;
}

}  // namespace accord::check
