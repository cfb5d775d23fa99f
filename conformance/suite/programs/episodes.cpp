#include "programs/episodes.hpp"

#include <algorithm>

#include "programs/chores.hpp"

namespace accord::check {
namespace {

constexpr std::size_t kEpisodeBufferSize = 64 * kKiB;
// Until then, enough of the bytes are unlike what a command would write.
constexpr int kEpisodesOnOneFilling = 50;

class Episodes {
 public:
  Episodes(Drafter drafter, int episodes, bool lasting) : drafter_(std::move(drafter)), lasting_(lasting) {
    for (const Op op : drafter_.operations()) {
      const Operation& row = operation(op);
      const bool destroys = op == Op::destroy_event || op == Op::destroy_stream;
      if (row.orders == Orders::behind_stream)
        commands_.insert(commands_.end(), op == Op::download || row.is_kernel() ? 3 : 1, op);
      if (row.is_host_wait()) host_waits_.push_back(op);
      if (row.operands.empty() && op != Op::finalize && !(destroys && lasting))
        strays_.insert(strays_.end(), row.needs == Needs::recorded_event || op == Op::record ? 3 : 1, op);
    }
    observer_ = drafter_.streams = lasting ? 2 : random_.among({2, 3, 3});
    drafter_.events = random_.among({1, 2, 2, 3});
    for (int buffer = 0; buffer < kKernelBuffers; ++buffer)
      drafter_.add_buffer(Buffer::Kind::device, kEpisodeBufferSize);
    drafter_.add_buffer(Buffer::Kind::pinned, kEpisodeBufferSize);
    drafter_.make_objects(drafter_.program.recommended ? +kPriorities : 0);
    drafter_.add({.op = Op::create_stream, .stream = observer_});
    spare_buffer_ = static_cast<int>(drafter_.program.buffers.size());
    drafter_.program.buffers.push_back({Buffer::Kind::device, kSmall});
    for (int episode = 0; episode < episodes; ++episode) {
      if (episode % kEpisodesOnOneFilling == 0) drafter_.fill_buffers();
      add_episode();
    }
  }

  Program take_program() { return std::move(drafter_.program); }

 private:
  int thread() { return random_.among(threads_); }
  int any_stream() { return random_.between(0, drafter_.streams - 1); }
  int any_event() { return random_.between(0, drafter_.events - 1); }

  Step draw_command(int stream) {
    Step command = drafter_.draw_plain(random_.among(commands_));
    if (!command.work && !drafter_.has_kernels() && random_.chance(40))
      command =
          drafter_.draw(command.op, {.size = static_cast<SizeClass>(random_.between(0, kSizeClasses - 1)),
                                     .alignment = random_.among(kAlignments)});
    command.stream = stream, command.thread = thread(), command.wait = WaitKind::stream_wait;
    return command;
  }

  void add_command(Step command, int holds) {
    command.holds = holds;
    drafter_.add(command);
    results_.push_back(command.operands[0]);
  }

  // From stream to stream, and perhaps on to the host.
  std::vector<Step> draw_chain(int stream) {
    std::vector<Step> chain;
    int event = 0;
    const auto link = [&](Op op) {
      chain.push_back({.op = op, .stream = stream, .event = event, .thread = thread()});
    };
    for (int links = random_.among({0, 1, 1, 1, 2, 3}); links > 0; --links) {
      event = any_event(), link(Op::record);
      stream = (stream + random_.between(1, drafter_.streams - 1)) % drafter_.streams, link(Op::wait);
    }
    if (!chain.empty() && random_.chance(40)) return chain;
    const Op op = random_.among(host_waits_);
    if (operation(op).takes_event()) event = any_event(), link(Op::record);
    link(op);
    return chain;
  }

  // A call of the chain with something changed, or any call on the same objects.
  void add_stray(const std::vector<Step>& chain) {
    Step stray = random_.among(chain);
    if (random_.chance(15)) return add_command(draw_command(stray.stream), random_.chance(25) ? 1 : 0);
    if (random_.chance(50)) stray.op = random_.among(strays_);
    if (random_.chance(50)) stray.event = any_event();
    if (random_.chance(stray.op == Op::destroy_stream ? 80 : 20)) stray.stream = any_stream();
    stray.thread = thread();
    drafter_.add(stray);
  }

  void rehearse(const std::vector<Step>& chain) {
    const int changes = random_.among({0, 0, 40});
    for (Step call : chain) {
      if (random_.chance(changes)) call.event = any_event();
      if (random_.chance(changes)) call.thread = thread();
      if (!random_.chance(changes / 2)) drafter_.add(call);
    }
  }

  void add_wait_for(Step record) {
    for (const Op op :
         {drafter_.offers(Op::poll) && random_.chance(60) ? Op::poll : Op::event_sync, Op::query}) {
      record.op = op;
      drafter_.add(record);
    }
  }

  // The held command, the chain, and then a command that conflicts with the first if the chain has ordered
  // it.
  void add_core(const std::vector<Step>& chain, int strays) {
    Step last = chain.back();
    const bool on_host = last.op != Op::wait;
    const int reader = on_host ? observer_ : last.stream;
    Step earlier = draw_command(held_), later = draw_command(reader);
    const bool has_later = random_.chance(50);
    if (has_later)
      drafter_.make_conflict(earlier, later, static_cast<Overlap>(random_.between(0, kOverlaps - 1)));
    later.thread = last.thread, later.only_if_ordered = true;
    if (has_later) drafter_.prepare(later);
    drafter_.prepare(earlier);

    const Chore* chore = random_.chance(20) ? &chores_[random_.below(chores_.size())] : nullptr;
    const int rounds = random_.among({2, 6, 10, 20, 40, 70});
    const std::size_t chore_at =
        chore == nullptr || chore->drains ? SIZE_MAX : random_.below(chain.size() + (on_host ? 0 : 1));
    const Scene scene{held_,         last.stream, chain.front().event, observer_ + 1, drafter_.events + 1,
                      spare_buffer_, last.thread};
    if (chore != nullptr && chore->drains) chore->add_to(drafter_, scene, rounds);
    results_.clear();
    // A wait for a record from just before the hold must not pass for one for what follows it.
    const bool waits_in_part = random_.chance(20);
    const Step part = {.op = Op::record, .stream = held_, .event = drafter_.events, .thread = earlier.thread};
    if (waits_in_part) drafter_.add(part);
    add_command(earlier, 1 + (chore_at == SIZE_MAX ? 0 : chore->holds_for(rounds)));
    if (waits_in_part) add_wait_for(part);
    for (std::size_t link = 0; link < chain.size(); ++link) {
      if (link == chore_at) chore->add_to(drafter_, scene, rounds);
      while (random_.chance(strays)) add_stray(chain);
      drafter_.add(chain[link]);
      // The record outlives its stream.
      if (link == 0 && chain[0].op == Op::record && drafter_.program.recommended && random_.chance(10)) {
        for (const Op op : {Op::destroy_stream, Op::query})
          drafter_.add({.op = op, .stream = held_, .event = chain[0].event, .thread = chain[0].thread});
      }
    }
    if (chore_at == chain.size()) chore->add_to(drafter_, scene, rounds);
    while (!on_host && random_.chance(strays)) add_stray({last});
    // Another thread is in the same wait.
    if (on_host && random_.chance(30)) last.thread = thread(), drafter_.add(last);
    if (has_later) add_command(later, 0);
    for (const Step::Place result : results_)
      drafter_.download(result, {.stream = reader, .thread = last.thread, .only_if_ordered = true});
  }

  void drain(int thread) {
    if (random_.chance(40)) return drafter_.add({.op = Op::device_sync});
    for (int stream = observer_; stream >= 0; --stream)
      drafter_.add({.op = Op::stream_sync, .stream = stream, .thread = thread});
  }

  // New objects may get the handles and the slots of the old ones.
  void renew(int stream, bool streams, bool events) {
    for (int event = 0; event < drafter_.events && events; ++event) {
      for (const Op op : {Op::destroy_event, Op::create_event}) drafter_.add({.op = op, .event = event});
    }
    for (const Op op : {Op::destroy_stream, Op::create_stream}) {
      const int priority = drafter_.program.recommended ? random_.between(0, kPriorities - 1) : 0;
      if (streams) drafter_.add({.op = op, .stream = stream, .value = priority, .thread = thread()});
    }
  }

  // The same calls in two lives of their objects, so that all counts are equal.
  void add_twins(const std::vector<Step>& chain) {
    const int kinds = random_.between(1, 3);
    renew(held_, kinds != 1, kinds != 2);
    const std::vector<Step>& steps = drafter_.program.steps;
    const std::ptrdiff_t begin = std::ssize(steps);
    add_core(chain, 0);
    drain(chain.back().thread);
    const std::vector<Step> twin(steps.begin() + begin, steps.end());
    for (const Step::Place result : results_) drafter_.refresh(result, {.stream = observer_});
    drafter_.add({.op = Op::stream_sync, .stream = observer_});
    renew(held_, kinds != 1, kinds != 2);
    drafter_.program.steps.insert(steps.end(), twin.begin(), twin.end());
  }

  void add_episode() {
    using Team = std::vector<int>;
    if (!overlaps_)
      threads_ =
          random_.among({Team{kSerial}, Team{kSerial}, Team{2, 3}, Team{0, 1, 2, 3}, Team{kSerial, 3}});
    if (!overlaps_ || random_.chance(30)) held_ = any_stream();
    const std::vector<Step> chain = draw_chain(held_);
    if (!overlaps_ && !lasting_ && random_.chance(12)) return add_twins(chain);
    // So that any stream may be the newest.
    if (!overlaps_ && !lasting_ && random_.chance(20))
      renew(random_.among({held_, held_, observer_}), true, false);
    if (!overlaps_ && random_.chance(60)) rehearse(chain);
    // Records that are older than the held command, and that nothing has looked at.
    for (int event = 0; event < drafter_.events; ++event) {
      if (random_.chance(25))
        drafter_.add({.op = Op::record, .stream = held_, .event = event, .thread = thread()});
    }
    const int strays = random_.among({0, 30, 50});
    while (random_.chance(strays)) add_stray(chain);
    add_core(chain, strays);
    overlaps_ = random_.chance(20);
    if (!overlaps_) drain(chain.back().thread);
  }

  Drafter drafter_;
  Random& random_ = drafter_.random;
  bool lasting_;
  std::vector<Chore> chores_ = chores_of(drafter_);
  int spare_buffer_ = 0;
  // A stream that never waits, and so is behind only what the host has waited for.
  int observer_ = 0;
  std::vector<Op> commands_, host_waits_, strays_;
  // The next episode starts at once, so that a thread feeds a stream for which another still waits.
  bool overlaps_ = false;
  // Of the episode.
  int held_ = 0;
  std::vector<int> threads_;
  std::vector<Step::Place> results_;
};

}  // namespace

Program draw_episodes(Drafter drafter, int episodes, bool lasting) {
  return Episodes(std::move(drafter), episodes, lasting).take_program();
}

}  // namespace accord::check
