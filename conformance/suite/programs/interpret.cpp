// The model runs behind the calls, not between them, where it would give the device time to catch up.
#include <fmt/format.h>

#include <atomic>
#include <climits>
#include <latch>
#include <map>

#include "harness/stopwatch.hpp"
#include "programs/program.hpp"

namespace accord::check {
namespace {

// Of what the host has read and the model has not yet seen.
constexpr std::size_t kMostBytesKept = 256 * kMiB;

// The variables that hold a program's objects.
struct Variables {
  explicit Variables(const Program& calls) : memory(calls.buffers.size()) {
    for (const Step& call : calls.steps) {
      streams.resize(std::max<std::size_t>(streams.size(), call.stream + 1));
      events.resize(std::max<std::size_t>(events.size(), call.event + 1));
    }
  }

  Arguments arguments(const Step& call) {
    Arguments arguments{
        {},        call.operands[0].size, call.value,  &streams[call.stream], &events[call.event],
        call.type, call.work.get(),       call.content};
    for (std::size_t i = 0; i < operation(call.op).operands.size(); ++i)
      arguments.operands[i] = {&memory[call.operands[i].buffer], call.operands[i].offset};
    return arguments;
  }

  std::vector<void*> memory, streams, events;
};

ModelBytes addresses_of(const Arguments& arguments) {
  ModelBytes addresses{};
  for (std::size_t i = 0; i < kMaxOperands && arguments.operands[i].base != nullptr; ++i)
    addresses[i] = arguments.operands[i].address();
  return addresses;
}

// On the offload interface a thread may use a stream, and memory through it, without choosing a device.
bool needs_device(const Operation& row) { return row.op == Op::create_stream || !row.takes_stream(); }

class Interpreter {
 public:
  Interpreter(Backend& backend, const Program& calls, bool timed, CallObserver observe = {})
      : backend_(backend),
        calls_(calls),
        timed_(timed),
        observe_(std::move(observe)),
        outcomes_(calls.steps.size()) {}

  void make_calls(std::size_t begin, std::size_t end) {
    if (calls_.steps[begin].thread == kSerial) {
      for (std::size_t number = begin; number < end; ++number) make_call(number);
      return;
    }
    std::array<std::atomic<int>, kTeamSize> returned;
    for (std::atomic<int>& latest : returned) latest = static_cast<int>(begin) - 1;
    std::atomic<bool> failed = false;
    const int size = team_size_of_stretch(calls_, begin, end);
    std::latch start(size);
    const auto has_returned = [&](int thread, int number) {
      returned[thread] = number, returned[thread].notify_all();
    };
    const auto make_own_calls = [&](int thread) {
      bool active = calls_.threads == ThreadKind::team;
      for (std::size_t number = begin; number < end; ++number) {
        const Step& call = calls_.steps[number];
        if (call.thread != thread) continue;
        for (int other = 0; other < kTeamSize; ++other) {
          for (int seen = returned[other]; seen < call.after[other]; seen = returned[other])
            returned[other].wait(seen);
        }
        if (failed) return;
        if (!active && (backend_.is_acc() || needs_device(operation(call.op))))
          backend_.activate(), active = true;
        make_call(number);
        has_returned(thread, static_cast<int>(number));
      }
    };
    const auto work = [&](int thread) {
      start.arrive_and_wait();
      try {
        make_own_calls(thread);
      } catch (...) {
        failed = true;
        has_returned(thread, INT_MAX);
        throw;
      }
      has_returned(thread, INT_MAX);
    };
    switch (calls_.threads) {
      case ThreadKind::team:
        return in_team({[&](int) { backend_.activate(); }, work}, size);
      case ThreadKind::plain:
        return in_plain_threads(size, work);
      case ThreadKind::leaders:
        return in_plain_threads(size, [&](int thread) { in_team({only_on(0, [&] { work(thread); })}, 2); });
    }
  }

  std::optional<std::string> follow_in_model(std::size_t begin, std::size_t end) {
    for (std::size_t number = begin; number < end; ++number) {
      const Step& call = calls_.steps[number];
      const Operation& row = operation(call.op);
      const Step::Place place = call.operands[0];
      if (row.operands.empty() || calls_.buffers[place.buffer].is_filler || outcomes_[number].declined)
        continue;
      if (row.allocates())
        model_.memory[place.buffer] =
            (model_bytes_[place.buffer] = std::make_unique_for_overwrite<Byte[]>(place.size)).get();
      if (row.frees()) model_bytes_.erase(place.buffer);
      const Arguments arguments = model_.arguments(call);
      const ModelBytes operands = addresses_of(arguments);
      if (row.effect.apply != nullptr) row.effect.apply(operands, arguments);
      if (call.op != Op::host_check) continue;
      const Bytes read = std::move(outcomes_[number].read);
      if (std::equal(read.begin(), read.end(), operands[0])) continue;
      return fmt::format("host memory {} from offset {}: {}", place.buffer, place.offset,
                         difference(read, {operands[0], operands[0] + place.size}).value_or(""));
    }
    return std::nullopt;
  }

  int declined() const { return static_cast<int>(std::ranges::count(outcomes_, true, &Outcome::declined)); }

 private:
  struct Outcome {
    bool declined = false;
    Bytes read;
  };

  void make_call(std::size_t number) {
    const Step& call = calls_.steps[number];
    if (timed_ && call.only_for_model) return;
    const Operation& row = operation(call.op);
    const Arguments arguments = real_.arguments(call);
    try {
      if (observe_) observe_(call, arguments.stream);
      if (call.op == Op::host_check) {
        const Byte* first = arguments.operands[0].address();
        return outcomes_[number].read.assign(first, first + arguments.size);
      }
      row.call != nullptr ? row.call(backend_, arguments)
                          : row.effect.apply(addresses_of(arguments), arguments);
    } catch (const Declined&) {
      outcomes_[number].declined = true;
    }
  }

  Backend& backend_;
  const Program& calls_;
  bool timed_;
  CallObserver observe_;
  std::vector<Outcome> outcomes_;
  Variables real_{calls_};
  Variables model_{calls_};
  // Not cleared, since a program may touch little of a large buffer.
  std::map<int, std::unique_ptr<Byte[]>> model_bytes_;
};

std::size_t bytes_read_by(const Step& call) { return call.op == Op::host_check ? call.operands[0].size : 0; }

}  // namespace

std::size_t end_of_stretch(const Program& calls, std::size_t begin) {
  const bool serial = calls.steps[begin].thread == kSerial;
  std::size_t end = begin;
  for (std::size_t read = 0; end < calls.steps.size() && read < kMostBytesKept; ++end) {
    if ((calls.steps[end].thread == kSerial) != serial) break;
    read += bytes_read_by(calls.steps[end]);
  }
  return end;
}

int team_size_of_stretch(const Program& calls, std::size_t begin, std::size_t end) {
  if (!calls.least_teams) return kTeamSize;
  return std::max(
      std::ranges::max(std::span(calls.steps).subspan(begin, end - begin), {}, &Step::thread).thread + 1, 2);
}

std::optional<std::string> interpret(Backend& backend, const Program& calls, const CallObserver& observe) {
  Interpreter interpreter(backend, calls, false, observe);
  for (std::size_t made = 0, followed = 0, read = 0; made < calls.steps.size();) {
    const std::size_t end = end_of_stretch(calls, made);
    interpreter.make_calls(made, end);
    for (; made < end; ++made) read += bytes_read_by(calls.steps[made]);
    if (made < calls.steps.size() && read < kMostBytesKept) continue;
    if (auto difference = interpreter.follow_in_model(std::exchange(followed, made), made)) return difference;
    read = 0;
  }
  return std::nullopt;
}

TimedCalls time_calls(Backend& backend, const Program& calls, const CallObserver& observe) {
  Interpreter interpreter(backend, calls, true, observe);
  const Stopwatch stopwatch;
  for (std::size_t made = 0; made < calls.steps.size();) {
    const std::size_t begin = std::exchange(made, end_of_stretch(calls, made));
    interpreter.make_calls(begin, made);
  }
  return {stopwatch.seconds(), interpreter.declined()};
}

}  // namespace accord::check
