#include "programs/batch.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

#include "embedded_files.hpp"
#include "harness/journal.hpp"
#include "harness/mock.hpp"
#include "harness/verdict.hpp"
#include "programs/recording.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// A worker's whole history may be part of a failure, and has to be short enough to repeat.
constexpr int kMostProgramsInWorker = 1000;

// A race need not show each time.
constexpr int kMostRunsOfAnExcerpt = 20;
constexpr double kSecondsOfAnExcerpt = 0.3;

ProgramSource source_of(const Job& job, Family family) {
  if (family == Family::recorded)
    return [all = recorded_programs(job)](int number) { return all.at(number); };
  return [generator = std::make_shared<Generator>(job, family)](int number) {
    return generator->program(number);
  };
}

// The size at which one hold outlasts dozens of calls. On the mock it is the schedule that holds work back.
std::size_t filler_piece_on(Backend& backend) {
  constexpr double kHoldSeconds = 0.0008;
  if (backend.job().on_mock) return 0;
  const Stream stream(backend);
  for (std::size_t size = kMiB;; size *= 2) {
    const DeviceMemory memory(backend, 2 * size);
    stream.zero(memory);
    double shortest = 1;
    for (int round = 0; round < 3; ++round) {
      stream.sync();
      const Stopwatch stopwatch;
      for (int piece = 0; piece < kPiecesPerHold; ++piece)
        stream.copy(memory.part(size, size), memory.part(0, size));
      // Not a stream synchronize alone, which may be the call that is broken.
      stream.sync(), backend.sync_device();
      shortest = std::min(shortest, stopwatch.seconds());
    }
    if (shortest <= kHoldSeconds && size < 128 * kMiB) continue;
    // The holds are most of a run's time, so it does not leave them up to twice as long.
    const double share = std::clamp(kHoldSeconds / shortest, 0.5, 1.0);
    return static_cast<std::size_t>(share * static_cast<double>(size)) / kSmall * kSmall;
  }
}

class BatchRun {
 public:
  explicit BatchRun(Backend& backend) : backend_(backend) {}

  Program lowered(const Program& drawn) {
    // Not sooner, since the first program makes the backend's first calls.
    if (!filler_piece_ && std::ranges::any_of(drawn.steps, [](const Step& step) { return step.holds > 0; })) {
      filler_piece_ = filler_piece_on(backend_);
      journal(Entry::fact, fmt::format("filler={}", *filler_piece_));
    }
    return lower(drawn, backend_.job().interface, filler_piece_.value_or(0));
  }

  bool matches(const Program& calls, const CallObserver& observe = {}) {
    const std::optional<std::string> difference = interpret(backend_, calls, observe);
    if (difference) ADD_FAILURE() << *difference;
    return !difference;
  }

  void run(const Excerpt& excerpt, const ProgramSource& source) {
    const std::vector<Program> programs = excerpt.programs(source);
    Stopwatch stopwatch;
    for (int round = 0; round < kMostRunsOfAnExcerpt && stopwatch.seconds() < kSecondsOfAnExcerpt; ++round) {
      for (const Program& drawn : programs) {
        if (!matches(lowered(drawn))) return;
      }
      if (round == 0 && programs.size() == 1) stopwatch = {};
    }
  }

  void run(const Batch& batch, const ProgramSource& source) {
    Stopwatch stopwatch;
    std::size_t calls_made = 0;
    int done = 0;
    // A backend that compiles for each shape can take minutes over one program.
    struct OutOfTime {};
    const auto watch_time = [&](const Step& call, void* const* /*stream*/) {
      if (call.work && done > 0 && stopwatch.seconds() > batch.seconds) throw OutOfTime();
    };
    for (; done < batch.count && (done < 2 || stopwatch.seconds() < batch.seconds); ++done) {
      journal(Entry::fact, fmt::format("program={}", batch.first + done));
      report_progress(fmt::format("{} of {} programs", done, batch.count));
      const Program calls = lowered(source(batch.first + done));
      try {
        if (!matches(calls, watch_time)) return;
      } catch (const OutOfTime&) {
        backend_.sync_device();
        break;
      }
      for (int round = 0; round < backend_.job().rounds; ++round) {
        const TimedCalls timed = time_calls(backend_, calls);
        journal(Entry::timed_round, fmt::to_string(timed.seconds));
        if (timed.declined > 0) journal(Entry::fact, fmt::format("declined={}", timed.declined));
      }
      calls_made += calls.steps.size();
      if (done == 0) stopwatch = {};
    }
    journal(Entry::fact, fmt::format("done={}", done));
    journal(Entry::fact, fmt::format("calls={}", calls_made));
  }

 private:
  Backend& backend_;
  std::optional<std::size_t> filler_piece_;
};

JobResult run_batch(const Job& job, const Batch& batch, double timeout) {
  Job inner = job;
  inner.check = kBatchCheck;
  inner.variant = fmt::format("{} {} {} {} {}", static_cast<int>(batch.family), batch.first, batch.count,
                              batch.seconds, batch.excerpt);
  inner.timeout = timeout;
  inner.soak_seconds = 0;
  const auto pass_on = [&](const std::string& progress) {
    report_progress((batch.excerpt.empty() ? "this batch: " : "shrinking: ") + progress);
  };
  return run_in_worker(inner, {{}, {}, 1, pass_on});
}

std::string write_reproducer(Backend& backend, const std::vector<Program>& calls, const std::string& name) {
  const Job& job = backend.job();
  const std::string path =
      fmt::format("{}/accord-reproducer-{}-{}.c", job.reproducer_folder, name_of(job.interface), name);
  const std::string program = as_c_program(calls, job, backend.api().has_device_calls());
  try {
    support::write_file(path, program);
    return "a C program that repeats it is in " + path;
  } catch (const support::InputError& error) {
    add_note(program);
    return fmt::format("{}; the program is in the report's notes instead", error.what());
  }
}

void shrink_and_report(Backend& backend, const Batch& batch, JobResult failure) {
  const Job& job = backend.job();
  const int number = std::stoi(failure.facts.at("program"));
  const std::size_t filler_piece =
      failure.facts.contains("filler") ? std::stoull(failure.facts.at("filler")) : 0;
  const ProgramSource source = source_of(job, batch.family);
  const double trial_seconds =
      failure.verdict == Verdict::timeout ? job.timeout / 8 : job.timeout / 8 + 2 * failure.seconds;
  const Stopwatch stopwatch;
  bool repeated = false;
  const auto fails = [&](const Excerpt& excerpt) {
    JobResult result = run_batch(job, {.family = batch.family, .excerpt = excerpt.text()}, trial_seconds);
    if (result.verdict != failure.verdict) return false;
    failure = std::move(result);
    return repeated = true;
  };
  const Excerpt excerpt = shrink(Excerpt::whole(source, batch.first, number), fails, [&] {
    return stopwatch.seconds() < job.timeout / (job.quick ? 20 : job.full || job.soak_seconds > 0 ? 1 : 4);
  });
  const std::vector<Program> drawn = excerpt.programs(source);
  std::vector<Program> calls;
  calls.reserve(drawn.size());
  for (const Program& program : drawn) calls.push_back(lower(program, job.interface, filler_piece));
  fmt::print("{}", failure.output);
  const std::string shrunk =
      repeated ? fmt::format("shrunk to {} step{}, most likely breaks {}", excerpt.steps(),
                             excerpt.steps() == 1 ? "" : "s", likely_rule(excerpt, drawn, calls))
               : "which was not made any shorter";
  ADD_FAILURE() << fmt::format("{}, {}: {}", source(number).name, shrunk,
                               support::join(failure.messages, "; "));
  const char* prefix = std::array{"",      "recommended-", "recording-", "repeats-",
                                  "rows-", "shapes-",      "refusals-"}[static_cast<int>(batch.family)];
  ADD_FAILURE() << write_reproducer(backend, calls, fmt::format("{}{}", prefix, number));
}

}  // namespace

std::vector<Program> recorded_programs(const Job& job) {
  std::vector<Program> programs;
  if (!job.recording.empty()) programs.push_back(load_recording(job.recording).program_for(job.interface));
  for (const auto& [name, text] : embedded_files()) {
    if (job.recording.empty() && name.ends_with(".recording"))
      programs.push_back(parse_recording(text, std::string(name)).program_for(job.interface));
  }
  std::erase_if(programs, [](const Program& program) {
    return std::ranges::none_of(program.steps,
                                [](const Step& step) { return operation(step.op).moves_data(); });
  });
  return programs;
}

std::optional<BatchOutcome> expect_batch_matches(Backend& backend, const Batch& batch) {
  const Job& job = backend.job();
  const JobResult result = run_batch(
      job, batch, batch.seconds + (batch.family == Family::recorded || job.on_mock ? 3 : 1) * job.timeout);
  if (result.verdict == Verdict::skip) blocked(result.messages.front());
  if (result.verdict == Verdict::pass) {
    for (const double seconds : result.rounds) journal(Entry::timed_round, fmt::to_string(seconds));
    // accord-bench reads this note.
    if (result.facts.contains("declined")) add_note("declined " + result.facts.at("declined") + " launches");
    return BatchOutcome{std::stoi(result.facts.at("done")), std::stoull(result.facts.at("calls"))};
  }
  if (!is_failure(result.verdict)) return std::nullopt;
  if (result.facts.contains("program")) {
    shrink_and_report(backend, batch, result);
  } else {
    ADD_FAILURE() << "before the first program: " + support::join(result.messages, "; ");
  }
  return std::nullopt;
}

// The count makes runs repeat. The time only cuts them short on a slow device.
void expect_family_matches(Backend& backend, Family family) {
  const Job& job = backend.job();
  if (job.interface != runtime_of(job.interface) && job.on_mock && !mock_has_fp64(job))
    not_applicable("needs a device with double precision");
  const Generator generator(job, family);
  const int wanted = job.soak_seconds > 0 ? INT32_MAX : generator.programs() * (job.full ? 5 : 1);
  const double budget = job.soak_seconds > 0 ? job.soak_seconds
                                             : (job.quick                       ? 2
                                                : family == Family::required    ? 6
                                                : family == Family::recommended ? 4
                                                                                : 1) *
                                                   job.budget();
  const Stopwatch stopwatch;
  BatchOutcome all;
  for (bool whole = true; whole && all.programs < wanted && stopwatch.seconds() < budget;) {
    const int count = std::min(wanted - all.programs, kMostProgramsInWorker);
    const std::optional<BatchOutcome> batch =
        expect_batch_matches(backend, {family, all.programs, count, budget - stopwatch.seconds()});
    if (!batch) return;
    all.programs += batch->programs, all.calls += batch->calls;
    whole = batch->programs == count;
  }
  const bool cut_short = all.programs < wanted && job.soak_seconds == 0;
  const std::string pairs = generator.coverage(all.programs);
  add_note(fmt::format("{}: {} programs{}, with {} calls{}", name_of(job.interface), all.programs,
                       cut_short ? fmt::format(" of {} fitted in {:.2g} s", wanted, budget) : "", all.calls,
                       pairs.empty() ? "" : " and " + pairs));
}

void run_batch_of_job(Backend& backend) {
  Batch batch;
  int family = 0;
  std::istringstream words(backend.job().variant);
  words >> family >> batch.first >> batch.count >> batch.seconds;
  std::getline(words >> std::ws, batch.excerpt);
  const ProgramSource source = source_of(backend.job(), static_cast<Family>(family));
  batch.excerpt.empty() ? BatchRun(backend).run(batch, source)
                        : BatchRun(backend).run(Excerpt::parse(batch.excerpt), source);
}

}  // namespace accord::check
