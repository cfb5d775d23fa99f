#include "checkers/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/json.hpp"

namespace accord::mock {
namespace {

constexpr std::uint64_t kFirstLibraryTrack = 50'000;
constexpr std::uint64_t kFirstRangeTrack = 75'000;
constexpr std::uint64_t kGateTrack = 99'999;
constexpr std::uint64_t kFirstQueueTrack = 100'000;

thread_local const char* traced_library_call = nullptr;
thread_local Nanoseconds traced_library_call_start = 0;

std::string microseconds(Nanoseconds time) { return fmt::format("{}.{:03}", time / 1000, time % 1000); }

// An arrow attaches to the slice that encloses its time, so no slice may be empty.
Nanoseconds drawn_length(Nanoseconds from, Nanoseconds to) { return std::max<Nanoseconds>(to - from, 1); }

}  // namespace

std::uint64_t Tracer::named_track(std::uint64_t track, const std::string& name) {
  // A queue may be given its name later, and the last one holds.
  if (std::string& known = track_names_[track]; known != name) {
    known = name;
    journal_.trace(fmt::format(R"("tid":{},"ph":"M","name":"thread_name","args":{{"name":{}}}}})"
                               "\n",
                               track, support::json_string(name)));
  }
  return track;
}

// Slices on one track must not overlap, so commands that take no engine have a track of their own, and an
// out-of-order queue has one for each engine.
std::uint64_t Tracer::track_of(const Command& command) {
  const Queue* queue = command.queue.get();
  if (queue == nullptr) return named_track(kGateTrack, "user events");
  constexpr std::array<const char*, 5> kSuffixes = {"", " upload", " download", " compute", " markers"};
  const bool plain = queue->in_order && command.engine != Engine::none;
  const size_t lane = plain ? 0 : 1 + static_cast<size_t>(command.engine);
  return named_track(kFirstQueueTrack + queue->id * kSuffixes.size() + lane,
                     fmt::format("device {} {}{}", queue->device, queue->label(), kSuffixes.at(lane)));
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

std::uint64_t Tracer::thread_number() {
  thread_local const std::uint64_t thread = ++threads_;
  return thread;
}

void Tracer::enter_library_call(const char* name) {
  traced_library_call = name;
  traced_library_call_start = journal_.ledger().clock;
}

void Tracer::slice_until_now(std::uint64_t track, const char* category, const std::string& name,
                             Nanoseconds start) {
  journal_.trace(fmt::format(R"("tid":{},"ph":"X","cat":"{}","name":{},"ts":{},"dur":{}}})"
                             "\n",
                             track, category, support::json_string(name), microseconds(start),
                             microseconds(journal_.ledger().clock - start)));
}

void Tracer::leave_library_call() {
  const std::uint64_t thread = thread_number();
  slice_until_now(named_track(kFirstLibraryTrack + thread, fmt::format("library calls of thread {}", thread)),
                  "library", traced_library_call, traced_library_call_start);
  traced_library_call = nullptr;
}

void Tracer::add_range(const std::string& name, Nanoseconds start, const std::string& thread_name) {
  const std::uint64_t thread = thread_number();
  const std::string owner = thread_name.empty() ? fmt::format("thread {}", thread) : thread_name;
  slice_until_now(named_track(kFirstRangeTrack + thread, "ranges of " + owner), "range", name, start);
}

void Tracer::accepted(Command& command) {
  if (traced_library_call != nullptr) library_calls_[command.id] = traced_library_call;
}

void Tracer::finished(Command& command) {
  constexpr std::array<const char*, 4> kEngines = {"upload", "download", "compute", "none"};
  const std::uint64_t track = track_of(command);
  const auto library_call = library_calls_.extract(command.id);
  const std::string from =
      library_call ? R"(,"library_call":)" + support::json_string(library_call.mapped()) : "";
  journal_.trace(fmt::format(
      R"("tid":{},"ph":"X","cat":"command","name":{},"ts":{},"dur":{},"args":{{"call":"{}","number":{},)"
      R"("{}":{},"engine":"{}","status":{},"finished":{}{}}}}})"
      "\n",
      track, support::json_string(command.what()), microseconds(command.started_at),
      microseconds(drawn_length(command.started_at, command.ended_at)), command.call, command.number,
      command.kernel ? "work_items" : "bytes", command.amount,
      kEngines.at(static_cast<size_t>(command.engine)), command.failure, ++finished_, from));
  for (const Command::Dependency& dependency : command.dependencies) {
    if (dependency.named) arrow(*dependency.command, track, command.started_at);
  }
}

void Tracer::waited(const Command& command, const char* call, Nanoseconds since) {
  const std::uint64_t thread = thread_number();
  const std::uint64_t track = named_track(thread, fmt::format("host thread {}", thread));
  const Nanoseconds length = drawn_length(since, journal_.ledger().clock);
  journal_.trace(fmt::format(R"("tid":{},"ph":"X","cat":"host","name":"{}","ts":{},"dur":{}}})"
                             "\n",
                             track, call, microseconds(since), microseconds(length)));
  arrow(command, track, since + length - 1);
}

}  // namespace accord::mock
