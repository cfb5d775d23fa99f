#include "programs/episodes.hpp"

#include <algorithm>
#include <map>

namespace accord::check {
namespace {

constexpr std::size_t kEpisodeBufferSize = 64 * kKiB;
// Until then, enough of the bytes are unlike what a command would write.
constexpr int kEpisodesOnOneFilling = 50;

class Episodes {
 public:
  Episodes(Drafter drafter, int episodes, bool lasting) : drafter_(std::move(drafter)) {
    for (const Op op : drafter_.operations()) {
      const Operation& row = operation(op);
      const bool destroys = op == Op::destroy_event || op == Op::destroy_stream;
      if (row.orders == Orders::behind_stream)
        commands_.insert(commands_.end(), op == Op::download || row.is_kernel() ? 3 : 1, op);
      if (row.orders >= Orders::host_behind_event) host_waits_.push_back(op);
      if (row.operands.empty() && op != Op::finalize && !(destroys && lasting))
        strays_.insert(strays_.end(), row.needs == Needs::recorded_event || op == Op::record ? 3 : 1, op);
    }
    observer_ = drafter_.streams = lasting ? 2 : random_.among({2, 3, 3});
    drafter_.events = random_.among({1, 2, 2, 3});
    for (int buffer = 0; buffer < kKernelBuffers; ++buffer)
      drafter_.add_buffer(Buffer::Kind::device, kEpisodeBufferSize);
    drafter_.add_buffer(Buffer::Kind::pinned, kEpisodeBufferSize);
    drafter_.make_objects();
    drafter_.add({.op = Op::create_stream, .stream = observer_});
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

  void add_command(int stream, bool held) {
    const Op op = random_.among(commands_);
    Traits traits{.size = SizeClass::small};
    if (operation(op).is_kernel()) {
      std::shared_ptr<const KernelWork>& work = work_[op];
      if (!work) work = draw_work(random_, {op, traits.type, {{5, 5, 5}}, 4});
      traits.work = work, traits.alignment = 64;
    }
    Step command = drafter_.draw(op, traits);
    command.stream = stream, command.thread = thread(), command.holds = held ? 1 : 0;
    command.wait = WaitKind::stream_wait;
    drafter_.add(command);
    results_.push_back(command.operands[0]);
  }

  // From stream to stream, and perhaps on to the host.
  std::vector<Step> draw_chain(int stream) {
    std::vector<Step> chain;
    int event = 0;
    const auto add = [&](Op op) {
      chain.push_back({.op = op, .stream = stream, .event = event, .thread = thread()});
    };
    for (int links = random_.among({0, 1, 1, 1, 2, 3}); links > 0; --links) {
      event = any_event(), add(Op::record);
      stream = (stream + random_.between(1, drafter_.streams - 1)) % drafter_.streams, add(Op::wait);
    }
    if (!chain.empty() && random_.chance(40)) return chain;
    const Op op = random_.among(host_waits_);
    if (operation(op).takes_event()) event = any_event(), add(Op::record);
    add(op);
    return chain;
  }

  // A call of the chain with something changed, or any call on the same objects.
  void add_stray(const std::vector<Step>& chain) {
    Step stray = random_.among(chain);
    if (random_.chance(15)) return add_command(stray.stream, random_.chance(25));
    if (random_.chance(50)) stray.op = random_.among(strays_);
    if (random_.chance(50)) stray.event = any_event();
    if (random_.chance(stray.op == Op::destroy_stream ? 80 : 20)) stray.stream = any_stream();
    stray.thread = thread();
    // A call that costs little may come many times over, as from a caller that polls.
    const bool cheap = stray.op == Op::query || stray.op == Op::record || stray.op == Op::wait;
    const int times =
        cheap && random_.chance(8) ? random_.among({10, 70, stray.op == Op::query ? past(1024) : 3}) : 1;
    for (int time = 0; time < times; ++time) drafter_.add(stray);
    if (times > 1 && std::ranges::count(strays_, Op::last_error) > 0)
      drafter_.add({.op = Op::last_error, .thread = stray.thread});
  }

  void rehearse(const std::vector<Step>& chain) {
    const int changes = random_.among({0, 0, 40});
    for (Step call : chain) {
      if (random_.chance(changes)) call.event = any_event();
      if (random_.chance(changes)) call.thread = thread();
      if (!random_.chance(changes / 2)) drafter_.add(call);
    }
  }

  void add_episode() {
    using Team = std::vector<int>;
    if (!overlaps_)
      threads_ =
          random_.among({Team{kSerial}, Team{kSerial}, Team{2, 3}, Team{0, 1, 2, 3}, Team{kSerial, 3}});
    const int held = overlaps_ && random_.chance(70) ? held_ : any_stream(),
              strays = random_.among({0, 30, 50});
    held_ = held;
    // So that any stream may be the newest.
    if (!overlaps_ && std::ranges::count(strays_, Op::destroy_stream) > 0 && random_.chance(25)) {
      const int renewed = random_.among({held, held, observer_});
      for (const Op op : {Op::destroy_stream, Op::create_stream}) drafter_.add({.op = op, .stream = renewed});
    }
    const std::vector<Step> chain = draw_chain(held);
    if (!overlaps_ && random_.chance(60)) rehearse(chain);
    // Records that are older than the held command, and that nothing has looked at.
    for (int event = 0; event < drafter_.events; ++event) {
      if (random_.chance(25))
        drafter_.add({.op = Op::record, .stream = held, .event = event, .thread = thread()});
    }
    while (random_.chance(strays)) add_stray(chain);
    results_.clear();
    add_command(held, true);
    for (const Step& call : chain) {
      while (random_.chance(strays)) add_stray(chain);
      drafter_.add(call);
    }
    Step last = chain.back();
    const bool on_host = last.op != Op::wait;
    while (!on_host && random_.chance(strays)) add_stray({last});
    // Another thread is in the same wait.
    if (on_host && random_.chance(30)) last.thread = thread(), drafter_.add(last);
    for (const Step::Place result : results_)
      drafter_.download(
          result,
          {.stream = on_host ? observer_ : last.stream, .thread = last.thread, .only_if_ordered = true});
    overlaps_ = random_.chance(20);
    if (overlaps_) return;
    if (random_.chance(40)) return drafter_.add({.op = Op::device_sync});
    for (int stream = observer_; stream >= 0; --stream)
      drafter_.add({.op = Op::stream_sync, .stream = stream, .thread = last.thread});
  }

  Drafter drafter_;
  Random& random_ = drafter_.random;
  // A stream that never waits, and so is behind only what the host has waited for.
  int observer_ = 0;
  std::vector<Op> commands_, host_waits_, strays_;
  std::map<Op, std::shared_ptr<const KernelWork>> work_;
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
