#include "programs/interludes.hpp"

#include <algorithm>

#include "programs/chores.hpp"

namespace accord::check {
namespace {

using Interlude = std::vector<Step>;

// The observer never waits, and so is behind only what the host has waited for.
enum ProbeStream { kHeld, kWaiting, kObserver, kSpareStream };
enum ProbeEvent { kWatched, kSpareEvent };
enum ProbeBuffer { kResult, kSource, kSpareTarget, kSpareSource, kPassing };

class Probes {
 public:
  explicit Probes(Drafter drafter) : drafter_(std::move(drafter)) {
    drafter_.streams = 3, drafter_.events = 2;
    for (int buffer = 0; buffer <= kPassing; ++buffer) drafter_.add_buffer(Buffer::Kind::device, kSmall);
    for (int buffer = 0; buffer < kKernelBuffers && drafter_.has_kernels(); ++buffer)
      drafter_.add_buffer(Buffer::Kind::device, 64 * kKiB);
    drafter_.add_buffer(Buffer::Kind::pinned, kSmall);
    drafter_.add_buffer(Buffer::Kind::pageable, kSmall);
    drafter_.program.threads = ThreadKind::team, drafter_.program.least_teams = true;
    // Two new threads make a stream and an event each, which are then the first of both.
    drafter_.add({.op = Op::end_threads});
    for (const int number : {0, 1}) {
      for (const Op op : {Op::create_stream, Op::create_event})
        drafter_.add({.op = op, .stream = number, .event = number, .thread = 2 + number});
    }
    drafter_.make_objects();
    drafter_.fill_buffers();
  }

  static std::vector<Step> chain_of(Op wait) {
    std::vector<Step> chain = {{.op = wait, .stream = wait == Op::wait ? kWaiting : kHeld}};
    if (operation(wait).takes_event()) chain.insert(chain.begin(), {.op = Op::record});
    return chain;
  }

  // The interlude comes before the held copy at point 0, and before call n of the chain at point n + 1.
  void add(const std::vector<Step>& chain, const Interlude& interlude = {}, std::size_t point = 0) {
    const Step::Place result = {kResult, 0, 64}, source = {kSource, 0, 64};
    for (const Step& step : interlude) drafter_.prepare(step);
    drafter_.refresh(source, {.stream = kObserver});
    if (drafter_.has_kernels()) drafter_.add({.op = Op::stream_sync});
    for (const int stream : {kWaiting, kObserver}) drafter_.add({.op = Op::stream_sync, .stream = stream});
    const auto has = [&](Op op) { return std::ranges::count(interlude, op, &Step::op) > 0; };
    const bool is_slow = has(Op::end_threads) || has(Op::other_runtime) || interlude.size() > 2 ||
                         chain.size() > 3 || chain.back().thread != kSerial;
    // New threads take time, and a wait may spin for milliseconds before a signal can find it asleep.
    const int holds = has(Op::interrupt) ? 120 : is_slow ? 20 : 2;
    for (std::size_t at = 0; at <= chain.size() + 1; ++at) {
      if (at == point) std::ranges::for_each(interlude, [&](const Step& step) { drafter_.add(step); });
      if (at == 0) drafter_.add({.op = Op::copy, .operands = {result, source}, .holds = holds});
      if (at > 0 && at <= chain.size()) drafter_.add(chain[at - 1]);
      // Before the host waits, which would make any order right.
      if (at > 0 && at < chain.size() && chain[at - 1].op == Op::wait) look(kWaiting);
    }
    look(chain.back().op == Op::wait ? kWaiting : kObserver);
  }

  // With recommended behaviour, only the calls that it changes.
  std::vector<Interlude> interludes() {
    std::vector<Interlude> all;
    for (const Op op : drafter_.operations()) {
      const Operation& row = operation(op);
      const bool bolder = row.only_recommended || op == Op::destroy_event || op == Op::destroy_stream;
      if (op == Op::finalize || (drafter_.program.recommended && !bolder)) continue;
      for (const int stream : row.takes_stream() ? std::vector<int>{kHeld, kWaiting} : std::vector{0}) {
        for (int event = 0; event < (row.takes_event() ? 2 : 1) && row.operands.empty(); ++event)
          all.push_back({{.op = op, .stream = stream, .event = event}});
        if (row.moves_data() && row.call != nullptr) add_commands(all, op, stream);
      }
    }
    if (drafter_.program.recommended) {
      for (const int with_stream : {0, 1}) all.push_back({{.op = Op::other_runtime, .value = with_stream}});
      return all;
    }
    all.push_back(
        {{.op = Op::release, .operands = {{{kPassing}}}}, {.op = Op::allocate, .operands = {{{kPassing}}}}});
    all.push_back({{.op = Op::create_stream, .stream = kSpareStream},
                   {.op = Op::destroy_stream, .stream = kSpareStream}});
    all.push_back({{.op = Op::end_threads}, {.op = Op::activate, .thread = kTeamSize - 1}});
    all.push_back({{.op = Op::interrupt, .value = 100}});
    return all;
  }

  // Of each type, and with one shape, several and a large one, so that some are declined.
  std::vector<Interlude> launches() {
    std::vector<Interlude> all;
    const auto add = [&](Op op, libsmm_acc_data_t type, const std::vector<Shape>& shapes) {
      Step launch = drafter_.draw(
          op, {.alignment = 64, .type = type, .work = draw_work(drafter_.random, {op, type, shapes, 3})});
      for (int i = 0; i < kKernelBuffers; ++i) launch.operands[i].buffer = kPassing + 1 + i;
      for (const int stream : {kHeld, kWaiting}) launch.stream = stream, all.push_back({launch});
    };
    for (const Op op : drafter_.commands()) {
      if (!operation(op).is_kernel()) continue;
      for (const libsmm_acc_data_t type : Drafter::types_for(op)) add(op, type, {{5, 5, 5}});
    }
    add(drafter_.multiplication(), dbcsr_type_real_8, {{4, 4, 4}, {5, 5, 5}});
    add(drafter_.multiplication(), dbcsr_type_real_8, {{5, 81, 7}});
    return all;
  }

  Drafter& drafter() { return drafter_; }

 private:
  void look(int stream) {
    if (stream == kObserver) drafter_.add({.op = Op::create_stream, .stream = stream});
    drafter_.download({kResult, 0, 64}, {.stream = stream, .only_if_ordered = true});
  }

  // One that moves nothing, and a small one with each kind of host memory.
  void add_commands(std::vector<Interlude>& all, Op op, int stream) {
    const std::vector<Operand>& operands = operation(op).operands;
    const bool has_host = std::ranges::count(operands, Side::host, &Operand::side) > 0;
    for (const auto& [size, host] : {std::pair<std::size_t, HostKind>(0, HostKind::pinned),
                                     {64, HostKind::pinned},
                                     {64, HostKind::pageable}}) {
      if ((size > 0 && stream != kHeld) || (host == HostKind::pageable && !has_host)) continue;
      Step command = drafter_.draw_plain(op, host);
      command.stream = stream;
      for (std::size_t i = 0; i < operands.size(); ++i) {
        const int buffer = operands[i].side == Side::host ? command.operands[i].buffer
                           : i == 0                       ? kSpareTarget
                                                          : kSpareSource;
        command.operands[i] = {buffer, 0, size};
      }
      all.push_back({command});
    }
  }

  Drafter drafter_;
};

}  // namespace

Program draw_interludes(Drafter drafter, Op wait) {
  Probes probes(std::move(drafter));
  std::vector<Step> chain = Probes::chain_of(wait);
  // First in a team that lacks the threads which made the objects.
  for (const int thread : {0, 1, kSerial}) {
    for (Step& call : chain) call.thread = thread;
    probes.add(chain);
  }
  for (const Interlude& interlude :
       probes.drafter().has_kernels() ? probes.launches() : probes.interludes()) {
    // A stream's wait may be undone after its call, and the host's is over by then.
    for (std::size_t point = 0; point <= chain.size() + (wait == Op::wait ? 1 : 0); ++point) {
      // Just before, the backend has seen all of this with nothing pending.
      for (const Step& call : chain) probes.drafter().add(call);
      probes.add(chain, interlude, point);
    }
  }
  return std::move(probes.drafter().program);
}

Program draw_orphans(Drafter drafter) {
  Probes probes(std::move(drafter));
  Interlude destroy_all;
  for (const int stream : {kHeld, kWaiting, kObserver})
    destroy_all.push_back({.op = Op::destroy_stream, .stream = stream});
  for (const Op wait : {Op::device_sync, Op::event_sync, Op::poll}) {
    const std::vector<Step> chain = Probes::chain_of(wait);
    probes.add(chain, destroy_all, chain.size());
  }
  for (const Op wait : {Op::wait, Op::event_sync, Op::poll}) {
    probes.add({{.op = Op::record},
                {.op = Op::wait, .stream = kSpareStream},
                {.op = Op::record, .stream = kSpareStream, .event = kSpareEvent},
                {.op = Op::destroy_stream, .stream = kSpareStream},
                {.op = wait, .stream = kWaiting, .event = kSpareEvent}});
  }
  return std::move(probes.drafter().program);
}

Program draw_laps(Drafter drafter) {
  Probes probes(std::move(drafter));
  std::vector<Step> chain = Probes::chain_of(Op::wait);
  chain.push_back({.op = probes.drafter().offers(Op::poll) ? Op::poll : Op::event_sync});
  const Scene scene{kHeld, kWaiting, kWatched, kSpareStream, kSpareEvent, kSpareTarget};
  const std::vector<Chore> chores = chores_of(probes.drafter());
  probes.add(chain);
  for (const Chore& chore : chores) {
    // The probe's own call is one of the lap, or it is not.
    for (const int rounds : {255, 256}) chore.add_to(probes.drafter(), scene, rounds), probes.add(chain);
  }
  // Records are so cheap that sixteen bits of them are within reach.
  chores.front().add_to(probes.drafter(), scene, (1 << 16) - 1);
  probes.drafter().add({.op = Op::stream_sync});
  probes.add(chain);
  return std::move(probes.drafter().program);
}

}  // namespace accord::check
