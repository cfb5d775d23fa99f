#include "programs/vigils.hpp"

#include "programs/chores.hpp"

namespace accord::check {
namespace {

// Past the two seconds of a display driver's watchdog.
constexpr int kLongestHold = 3000;
// Past those of any chore.
constexpr int kOldEvents = 400;
constexpr int kFirstSleeper = 20;

class Vigils {
 public:
  explicit Vigils(Drafter drafter) : drafter_(std::move(drafter)) {
    drafter_.streams = 2;
    drafter_.add_plain_buffers(32 * kKiB);
    drafter_.make_objects(drafter_.program.recommended ? +kPriorities : 0);
    drafter_.fill_buffers();
    scene_.spare_buffer = static_cast<int>(drafter_.program.buffers.size());
    drafter_.program.buffers.push_back({Buffer::Kind::device, kSmall});
  }

  // Those that write on the device.
  std::vector<Op> commands() const {
    std::vector<Op> operations = drafter_.commands();
    std::erase_if(operations, [&](Op op) {
      return op == Op::download || operation(op).is_kernel() != drafter_.has_kernels();
    });
    return operations;
  }

  // Inside a team, a device synchronize is only recommended to work, so it may need a vigil of its own.
  void add(const Chore& chore, int rounds, int holds, bool by_device_sync, std::optional<Op> op = {}) {
    Step command = drafter_.draw_plain(op.value_or(drafter_.random.among(commands())));
    command.stream = scene_.held, command.holds = holds;
    // Memsets are too quick for filler whose length matters.
    if (holds > 2 && !command.work) command.value = 1;
    if (command.op == Op::multiply_batch) command.value = 1;
    const Step::Place result = command.operands[0];
    drafter_.refresh(result, {.stream = scene_.waiting});
    drafter_.prepare(command);
    drafter_.add({.op = Op::record, .stream = scene_.held});
    // Two records that finish unseen, and that are asked about when all is over.
    for (const int stream : {scene_.held, scene_.spare_stream})
      drafter_.add({.op = Op::record, .stream = stream, .event = kOldEvents + stream});
    drafter_.add({.op = Op::device_sync});

    chore.add_to(drafter_, scene_, chore.drains || by_device_sync ? rounds : rounds / 4);
    drafter_.add(command);
    if (by_device_sync) {
      drafter_.add({.op = Op::device_sync});
      return drafter_.download(result, {.stream = scene_.waiting});
    }
    drafter_.download(result, command);
    const Step::Place seen = drafter_.program.steps.back().operands[0];
    drafter_.add({.op = Op::record, .stream = scene_.held});
    if (!chore.drains) chore.add_to(drafter_, scene_, rounds);
    drafter_.add({.op = Op::wait, .stream = scene_.waiting});
    drafter_.download(result, {.stream = scene_.waiting, .wait = WaitKind::stream_wait});
    // Polling for seconds would cost a core.
    const Op last = drafter_.offers(Op::poll) && holds < kLongestHold ? Op::poll : Op::event_sync;
    int thread = 0;
    for (const Op op :
         {Op::event_sync, Op::stream_sync, drafter_.program.recommended ? Op::device_sync : last}) {
      drafter_.add({.op = op, .stream = scene_.held, .thread = thread});
      drafter_.add({.op = Op::host_check, .operands = {seen}, .thread = thread++});
    }
    drafter_.add({.op = Op::stream_sync, .stream = scene_.waiting, .thread = thread});
    for (const int event : {scene_.event, kOldEvents + scene_.held, kOldEvents + scene_.spare_stream})
      drafter_.add({.op = Op::query, .event = event});
  }

  // Streams that are used now, and then not until wake_sleepers.
  void add_sleepers() {
    for (int stream = kFirstSleeper; stream <= kFirstSleeper + std::ssize(drafter_.commands()); ++stream)
      drafter_.download({scene_.spare_buffer, 0, 64}, {.stream = stream});
  }

  // The first call on one of them is a wait for held work, and on each of the others a command.
  void wake_sleepers() {
    int stream = kFirstSleeper;
    const Step::Place result = {scene_.spare_buffer, 0, 64};
    drafter_.refresh({0, 0, result.size}, {.stream = scene_.held});
    drafter_.add(
        {.op = Op::copy, .stream = scene_.held, .operands = {result, {0, 0, result.size}}, .holds = 3});
    drafter_.download(result, {.stream = stream, .wait = WaitKind::stream_wait});
    for (const Op op : drafter_.commands()) {
      drafter_.add({.op = Op::device_sync});
      Step command = drafter_.draw_plain(op);
      command.stream = ++stream;
      drafter_.add(command);
      drafter_.download(command.operands[0], {.stream = scene_.waiting, .wait = WaitKind::event_sync});
    }
  }

  const Drafter& drafter() const { return drafter_; }
  Program take_program() { return std::move(drafter_.program); }

 private:
  Drafter drafter_;
  Scene scene_{.held = 0, .waiting = 1, .event = 0, .spare_stream = 2, .spare_event = 1, .spare_buffer = 0};
};

}  // namespace

Program draw_vigils(Drafter drafter, int rounds, int part, int parts) {
  Vigils vigils(std::move(drafter));
  const std::vector<Chore> chores = chores_of(vigils.drafter());
  for (int i = part; i < std::ssize(chores); i += parts) {
    const Chore& chore = chores[i];
    const bool launches = !chore.calls[0].op && chore.calls[0].stream == Chore::On::held;
    if (vigils.drafter().has_kernels() && !launches) continue;
    const int own_rounds = chore.is_light ? 4 * rounds : chore.drains && !launches ? rounds / 4 : rounds;
    vigils.add(chore, own_rounds, chore.drains ? 20 : 3 + chore.holds_for(own_rounds), false);
    vigils.add(chore, rounds / 4, 2, true);
    for (const Op op : chore.calls.back().op == Op::device_sync ? vigils.commands() : std::vector<Op>())
      vigils.add(chore, rounds / 4, 2, true, op);
  }
  return vigils.take_program();
}

Program draw_long_vigil(Drafter drafter) {
  Vigils vigils(std::move(drafter));
  vigils.add_sleepers();
  vigils.add(chores_of(vigils.drafter()).front(), 0, kLongestHold, false);
  vigils.wake_sleepers();
  return vigils.take_program();
}

}  // namespace accord::check
