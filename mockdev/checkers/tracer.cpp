#include "checkers/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace accord::mock {
namespace {

constexpr std::uint64_t kGateTrack = 99'999;
constexpr std::uint64_t kFirstQueueTrack = 100'000;

std::string microseconds(Nanoseconds time) { return fmt::format("{}.{:03}", time / 1000, time % 1000); }

// An arrow attaches to the slice that encloses its time, so no slice may be empty.
Nanoseconds drawn_length(Nanoseconds from, Nanoseconds to) { return std::max<Nanoseconds>(to - from, 1); }

}  // namespace

std::uint64_t Tracer::named_track(std::uint64_t track, const std::string& name) {
  if (named_.insert(track).second) {
    journal_.trace(fmt::format(R"("tid":{},"ph":"M","name":"thread_name","args":{{"name":"{}"}}}})"
                               "\n",
                               track, name));
  }
  return track;
}

// Slices on one track must not overlap, so commands that take no engine have a track of their own, and an
// out-of-order queue has one for each engine.
std::uint64_t Tracer::track_of(const Command& command) {
  const Queue* queue = command.queue.get();
  if (queue == nullptr) return named_track(kGateTrack, "user events");
  constexpr std::array<const char*, 5> suffixes = {"", " upload", " download", " compute", " markers"};
  const bool plain = queue->in_order && command.engine != Engine::none;
  const size_t lane = plain ? 0 : 1 + static_cast<size_t>(command.engine);
  return named_track(kFirstQueueTrack + queue->id * suffixes.size() + lane,
                     fmt::format("device {} queue {}{}", queue->device, queue->id, suffixes.at(lane)));
}

void Tracer::arrow(const Command& from, std::uint64_t to_track, Nanoseconds to_time) {
  const Nanoseconds from_time = from.started_at + drawn_length(from.started_at, from.ended_at) - 1;
  const auto end = [this](std::uint64_t track, const char* phase, Nanoseconds time) {
    journal_.trace(fmt::format(R"("id":{},"tid":{},{},"cat":"wait","name":"wait","ts":{}}})"
                               "\n",
                               arrows_, track, phase, microseconds(time)));
  };
  ++arrows_;
  end(track_of(from), R"("ph":"s")", from_time);
  end(to_track, R"("ph":"f","bp":"e")", to_time);
}

void Tracer::finished(Command& command) {
  constexpr std::array<const char*, 4> engines = {"upload", "download", "compute", "none"};
  const std::uint64_t track = track_of(command);
  // Kernel names are identifiers, which need no escaping.
  journal_.trace(fmt::format(
      R"("tid":{},"ph":"X","cat":"command","name":"{}","ts":{},"dur":{},"args":{{"call":"{}","number":{},)"
      R"("{}":{},"engine":"{}","status":{},"finished":{}}}}})"
      "\n",
      track, command.what(), microseconds(command.started_at),
      microseconds(drawn_length(command.started_at, command.ended_at)), command.call, command.number,
      command.kernel ? "work_items" : "bytes", command.amount,
      engines.at(static_cast<size_t>(command.engine)), command.failure, ++finished_));
  for (const Command::Dependency& dependency : command.dependencies) {
    if (dependency.named) arrow(*dependency.command, track, command.started_at);
  }
}

void Tracer::waited(const Command& command, const char* call, Nanoseconds since) {
  thread_local const std::uint64_t thread = ++threads_;
  const std::uint64_t track = named_track(thread, fmt::format("host thread {}", thread));
  const Nanoseconds length = drawn_length(since, journal_.ledger().clock);
  journal_.trace(fmt::format(R"("tid":{},"ph":"X","cat":"host","name":"{}","ts":{},"dur":{}}})"
                             "\n",
                             track, call, microseconds(since), microseconds(length)));
  arrow(command, track, since + length - 1);
}

}  // namespace accord::mock
