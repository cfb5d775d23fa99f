#include "programs/last_users.hpp"

namespace accord::check {
namespace {

enum class Past { none, repeat, quicker_user, quicker_users, other_thread, stream_destroyed };

constexpr int kQuickerUsers = past(16);

// It only reads, so nothing has to order it with a held reader.
void add_quicker_user(Drafter& drafter, int buffer, int stream) {
  const bool on_device = drafter.program.buffers[buffer].kind == Buffer::Kind::device;
  const Step::Place spare = {buffer, drafter.program.buffers[buffer].size - 64, 64};
  if (on_device) return drafter.download(spare, {.stream = stream});
  drafter.add({.op = Op::upload,
               .stream = stream,
               .operands = {{{kKernelBuffers + 2, 64 * static_cast<std::size_t>(stream), 64}, spare}}});
}

void add_case(Drafter& drafter, Op op, int operand, Op protector, Past past, bool at_base) {
  // A wait may cover the filler and not the kernel, which then has to be slow itself.
  Step command = drafter.draw_slow(op, op == Op::transpose ? 100 : 200);
  command.stream = 0;
  // A list has a small buffer to itself.
  if (is_list(operation(op).operands[operand].content)) command.operands[operand].buffer = kKernelBuffers + 3;
  // A backend may know memory only by its base.
  if (at_base) command.operands[operand].offset = 0, drafter.fit(command);
  const Step::Place place = command.operands[operand];
  const Buffer buffer = drafter.program.buffers[place.buffer];
  drafter.add({.op = Op::device_sync});
  drafter.add({.op = buffer.release(), .operands = {{{place.buffer}}}});
  // Otherwise the upload of a kernel's input is all that the memory has seen.
  if (!command.work || past != Past::none) drafter.refresh({place.buffer, 0, buffer.size}, {});
  if (operand != 0) drafter.refresh(command.operands[0], {});
  drafter.prepare(command);
  if (past == Past::repeat) drafter.add(command);
  drafter.add({.op = past == Past::repeat ? Op::stream_sync : Op::device_sync});
  // So that the protector is its thread's first call.
  if (past == Past::other_thread) drafter.add({.op = Op::end_threads});

  command.holds = 3 + static_cast<int>(buffer.size / (512 * kKiB));
  // The thread that queues the command has to hand over, which takes time.
  if (past == Past::other_thread) command.thread = 1, command.holds += 4;
  if (past == Past::quicker_users) command.holds += 2;
  drafter.add(command);
  // A CPU device lets other work in only between two kernels.
  command.holds = 0;
  for (int launch = 0; command.work && !operation(protector).takes_stream() && launch < 4; ++launch)
    drafter.add(command);
  if (past == Past::stream_destroyed) drafter.add({.op = Op::destroy_stream});
  const int users = past == Past::quicker_users ? kQuickerUsers : past == Past::quicker_user ? 1 : 0;
  for (int stream = 1; stream <= users; ++stream) add_quicker_user(drafter, place.buffer, stream);
  Step later = drafter.draw_plain(protector);
  later.stream = 0, later.thread = past == Past::other_thread ? 2 : kSerial;
  if (operation(protector).frees()) {
    drafter.add({.op = protector, .operands = {{{place.buffer}}}, .thread = later.thread});
    // Its successor, which a pool would make of the same memory. Zeros are valid in a list too.
    const Op write = buffer.kind == Buffer::Kind::device ? Op::zero : Op::host_write;
    drafter.add({.op = write,
                 .stream = 1,
                 .operands = {{{place.buffer, 0, buffer.size}}},
                 .value = later.value,
                 .thread = later.thread});
  } else {
    later.value = 0;
    if (protector == Op::copy) later.operands[1].buffer = (place.buffer + 1) % kKernelBuffers;
    drafter.aim(later, protector == Op::sync_download ? 1 : 0, place);
    drafter.add(later);
  }
  drafter.add({.op = Op::device_sync});
  for (const Step::Place result : {command.operands[0], place}) {
    drafter.download(result, {});
    if (drafter.program.buffers[result.buffer].kind != Buffer::Kind::device)
      drafter.add({.op = Op::host_check, .operands = {result}});
  }
}

// Frees and calls with no stream, as far as the program's level has them wait. Behind a kernel also the
// commands of its own stream, which a backend may let start early if it sees no conflict.
std::vector<Op> protectors_of(const Drafter& drafter, const Operand& operand, std::size_t buffer_size) {
  const bool recommended = drafter.program.recommended;
  if (operand.side == Side::host)
    return recommended && !drafter.has_kernels() ? std::vector{Op::release_pinned} : std::vector<Op>();
  std::vector<Op> protectors = {Op::release};
  if (recommended && buffer_size <= kMiB)
    protectors.insert(protectors.end(), {Op::sync_upload, Op::sync_memset, Op::sync_download});
  if (!recommended && drafter.has_kernels())
    protectors.insert(protectors.end(), {Op::zero, Op::upload, Op::copy});
  std::erase_if(protectors, [&](Op op) {
    // Only zeros are valid in a list.
    return !drafter.offers(op) || (op == Op::sync_download && !operand.is_written()) ||
           (is_list(operand.content) && operation(op).is_copy());
  });
  return protectors;
}

std::vector<Past> pasts_of(const Drafter& drafter, Op protector) {
  if (operation(protector).takes_stream()) return {Past::none};
  std::vector pasts = {Past::none, Past::repeat, Past::quicker_user, Past::other_thread};
  if (operation(protector).frees()) pasts.push_back(Past::quicker_users);
  if (drafter.program.recommended) pasts.push_back(Past::stream_destroyed);
  return pasts;
}

}  // namespace

Program draw_last_users(Drafter drafter, std::size_t buffer_size) {
  drafter.streams = 1 + kQuickerUsers;
  drafter.add_plain_buffers(buffer_size);
  drafter.program.buffers.push_back({Buffer::Kind::device, kSmall});
  drafter.program.buffers.push_back({Buffer::Kind::device, 32 * kKiB});
  drafter.make_objects();
  drafter.fill_buffers();
  for (const Op op : drafter.commands()) {
    const std::vector<Operand>& operands = operation(op).operands;
    for (int i = 0; i < std::ssize(operands) && operation(op).is_kernel() == drafter.has_kernels(); ++i) {
      for (const Op protector : protectors_of(drafter, operands[i], buffer_size)) {
        for (const Past past : pasts_of(drafter, protector)) {
          const bool at_base = drafter.random.chance(50);
          add_case(drafter, op, i, protector, past, at_base);
          if (operation(protector).frees()) add_case(drafter, op, i, protector, past, !at_base);
        }
      }
    }
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
