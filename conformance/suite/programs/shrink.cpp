#include "programs/shrink.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace accord::check {
namespace {

// Steps are counted through all runs.
Excerpt without(Excerpt excerpt, int begin, int end) {
  int passed = 0;
  for (const Excerpt::Run run : std::exchange(excerpt.runs, {})) {
    const int length = run.end - run.begin;
    const int from = run.begin + std::clamp(begin - passed, 0, length),
              to = run.begin + std::clamp(end - passed, 0, length);
    if (from > run.begin) excerpt.runs.push_back({run.program, run.begin, from});
    if (to < run.end) excerpt.runs.push_back({run.program, to, run.end});
    passed += length;
  }
  return excerpt;
}

std::string rule_of_kernel(const Step& launch, bool has_history) {
  const Shape shape = launch.work->largest();
  if (launch.op == Op::transpose || launch.op == Op::norms) return operation(launch.op).rule;
  if (launch.type != dbcsr_type_real_8) return "SMM-EVERY-TYPE";
  if (has_history) return "KERNEL-FOLLOWS-ARGUMENTS";
  if (!launch.work->one_shape()) return "KERNEL-MIXED-SHAPES";
  return std::max({shape.m, shape.n, shape.k}) > kKernelLimit ? "KERNEL-LARGE-BLOCKS"
                                                              : "KERNEL-BOUNDARY-SHAPES";
}

// The first wait behind the last hold.
std::optional<Op> deciding_wait(const Program& calls) {
  const auto is_filler = [&](const Step& call) {
    return call.op != Op::release && operation(call.op).moves_data() &&
           calls.buffers[call.operands[0].buffer].is_filler;
  };
  const auto hold = std::find_if(calls.steps.rbegin(), calls.steps.rend(), is_filler).base();
  const auto wait = std::find_if(hold, calls.steps.end(), [](const Step& call) {
    return operation(call.op).orders >= Orders::stream_behind_event;
  });
  return wait == calls.steps.end() ? std::nullopt : std::optional(wait->op);
}

}  // namespace

Excerpt Excerpt::whole(const ProgramSource& source, int first, int last) {
  Excerpt excerpt;
  for (int number = first; number <= last; ++number)
    excerpt.runs.push_back({number, 0, static_cast<int>(source(number).steps.size())});
  return excerpt;
}

Excerpt Excerpt::parse(const std::string& text) {
  Excerpt excerpt;
  std::istringstream words(text);
  words >> excerpt.with_threads >> excerpt.with_holds >> excerpt.with_streams;
  for (Run run{}; words >> run.program >> run.begin >> run.end;) excerpt.runs.push_back(run);
  return excerpt;
}

std::string Excerpt::text() const {
  std::string text = fmt::format("{:d} {:d} {:d}", with_threads, with_holds, with_streams);
  for (const Run& run : runs) text += fmt::format(" {} {} {}", run.program, run.begin, run.end);
  return text;
}

int Excerpt::steps() const {
  int steps = 0;
  for (const Run& run : runs) steps += run.end - run.begin;
  return steps;
}

std::vector<Program> Excerpt::programs(const ProgramSource& source) const {
  std::vector<Program> programs;
  std::vector<Step> all;
  for (const Run& run : runs) {
    if (programs.empty() || run.program != (&run - 1)->program)
      all = std::exchange(programs.emplace_back(source(run.program)).steps, {});
    for (Step step : std::span(all).subspan(run.begin, run.end - run.begin)) {
      if (!with_threads) step.thread = kSerial;
      if (!with_holds) step.holds = 0;
      if (!with_streams) step.stream = 0;
      programs.back().steps.push_back(step);
    }
  }
  return programs;
}

Excerpt shrink(Excerpt excerpt, const std::function<bool(const Excerpt&)>& fails,
               const std::function<bool()>& has_time) {
  const auto take = [&](const Excerpt& smaller) {
    const bool taken = has_time() && !smaller.runs.empty() && fails(smaller);
    if (taken) excerpt = smaller;
    return taken;
  };
  // Most failures owe nothing to the programs before.
  if (excerpt.runs.size() > 1) take({{excerpt.runs.back()}});
  take({excerpt.runs, false, true});
  if (take({excerpt.runs, excerpt.with_threads, false}))
    take({excerpt.runs, excerpt.with_threads, false, false});
  for (int width = excerpt.steps(); width > 1 && has_time();) {
    width = (std::min(width, excerpt.steps()) + 1) / 2;
    // From the end, since all that follows the first wrong call can go.
    for (int end = excerpt.steps(); end > 0 && has_time(); end -= width)
      take(without(excerpt, end - width, end));
  }
  if (excerpt.with_threads) take({excerpt.runs, false, excerpt.with_holds, excerpt.with_streams});
  if (excerpt.with_holds) take({excerpt.runs, excerpt.with_threads, false});
  // Work can be pending without a hold, and then only this tells a missing wait from wrong bytes.
  if (!excerpt.with_holds && excerpt.with_streams) take({excerpt.runs, excerpt.with_threads, false, false});
  return excerpt;
}

std::string likely_rule(const Excerpt& excerpt, const std::vector<Program>& drawn,
                        const std::vector<Program>& calls) {
  const std::vector<Step>& steps = drawn.back().steps;
  const auto last_that = [&](auto wanted) {
    const auto found = std::find_if(steps.rbegin(), steps.rend(),
                                    [&](const Step& step) { return wanted(operation(step.op)); });
    return found == steps.rend() ? nullptr : &*found;
  };
  const Step* kernel = last_that([](const Operation& row) { return row.is_kernel(); });
  const Step* release =
      last_that([](const Operation& row) { return row.frees() || row.op >= Op::destroy_event; });
  if (excerpt.with_threads) {
    return excerpt.with_holds  ? "ORDER-ACROSS-THREADS"
           : kernel != nullptr ? "KERNEL-THREADS"
                               : "THREADS-WORK-SIDE-BY-SIDE";
  }
  if (release != nullptr) return operation(release->op).rule;
  if (excerpt.with_holds || (excerpt.with_streams && excerpt.steps() > 1 && kernel == nullptr)) {
    const std::optional<Op> wait = deciding_wait(calls.back());
    const bool one_stream = std::ranges::all_of(steps, [&](const Step& step) {
      return !operation(step.op).takes_stream() || step.stream == steps.back().stream;
    });
    if (kernel != nullptr) return one_stream ? "KERNEL-IN-STREAM-ORDER" : "KERNEL-COVERED-BY-WAITS";
    return wait && (!one_stream || *wait != Op::stream_sync) ? operation(*wait).rule : "ORDER-WITHIN-STREAM";
  }
  if (kernel != nullptr) return rule_of_kernel(*kernel, excerpt.steps() > 1);
  const Step* call = last_that([](const Operation& row) { return row.call != nullptr && *row.rule != '\0'; });
  return operation(call != nullptr ? call->op : Op::download).rule;
}

}  // namespace accord::check
