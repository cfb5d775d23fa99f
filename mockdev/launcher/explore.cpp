// --explore: random schedules until one fails, and then as few of its delays as still make it fail.
#include <fmt/format.h>

#include "config/scenario.hpp"
#include "launcher/campaigns.hpp"
#include "support/console.hpp"

namespace accord::mock {
namespace {

constexpr int kMaxReductionRuns = 300;
constexpr size_t kMaxDelaysShown = 20;
// More would not fit on a command line.
constexpr size_t kMaxDelaysTried = 20000;

using Delays = std::vector<CommandNumber>;

Delays delays_of(const Run& run) {
  std::set<CommandNumber> all;
  for (const Process& process : run.processes) {
    for (const Finding& record : process.survey) {
      if (record.id == kDelayRecord)
        all.insert(parse_command_number(record.message).value_or(CommandNumber{}));
    }
  }
  return {all.begin(), all.end()};
}

class Reduction {
 public:
  explicit Reduction(Campaign failing) : best_(std::move(failing)), delays_(delays_of(best_.run)) {}

  // Delta debugging: drops ever smaller pieces, and keeps each drop after which the command fails alike.
  Campaign reduce() {
    try_only({});
    for (size_t piece = (delays_.size() + 1) / 2; !delays_.empty() && may_go_on(); piece = (piece + 1) / 2) {
      const size_t before = delays_.size();
      for (size_t at = 0; at < delays_.size() && may_go_on();) {
        Delays rest = delays_;
        rest.erase(rest.begin() + at, rest.begin() + std::min(at + piece, rest.size()));
        if (rest.empty() || !try_only(rest)) at += piece;
      }
      if (piece == 1 && delays_.size() == before) break;
    }
    add_finding();
    return std::move(best_);
  }

 private:
  bool may_go_on() const { return runs_ < kMaxReductionRuns && support::interrupted() == 0; }

  bool try_only(const Delays& delays) {
    if (delays.size() > kMaxDelaysTried) return false;
    ++runs_;
    Request request = best_.request;
    request.settings.delays = {delays.begin(), delays.end()};
    request.settings.schedule = delays.empty() ? Schedule::eager : Schedule::random;
    Run run = run_on_mock(request);
    if (support::interrupted() != 0 || run.outcome.cause() != best_.run.outcome.cause()) return false;
    best_.request = std::move(request);
    best_.run = std::move(run);
    delays_ = delays;
    return true;
  }

  void add_finding() {
    Finding finding{
        .id = "SCHEDULE-FAILURE",
        .message = fmt::format("the command ends with {} when {} of its commands take effect late",
                               best_.run.outcome.cause(), delays_.size()),
        .cure = "The program relies on these without waiting for them."};
    if (delays_.empty()) finding.cure = "It fails under the eager schedule too, so no delay is to blame.";
    if (!may_go_on()) finding.details = {"The search was cut short, so fewer may do."};
    for (const Process& process : best_.run.processes) {
      for (const Finding& record : process.survey) {
        if (record.id == kDelayRecord && finding.steps.size() < kMaxDelaysShown)
          finding.steps.push_back(record.steps.at(0));
      }
    }
    best_.verdict = judge(best_.request, best_.run, {{finding, "", best_.request.replay()}});
  }

  Campaign best_;
  Delays delays_;
  int runs_ = 0;
};

}  // namespace

Campaign explore_schedules(const Request& request) {
  Request next = one_of_many(request);
  next.settings.schedule = Schedule::random;
  for (int done = 1;; ++done) {
    Campaign campaign = run_once(next);
    next.timeout = done == 1 ? time_limit(request, campaign.run) : next.timeout;
    campaign.request.timeout = next.timeout;
    const bool failed = !campaign.run.outcome.succeeded();
    if (!request.quiet) {
      support::print_error(fmt::format(
          "accord-mock: schedule {} of {}, seed {}: {}\n", done, request.explore, next.settings.seed,
          campaign.verdict.failed() && !failed ? "findings" : campaign.run.outcome.cause()));
    }
    if (support::interrupted() != 0 || campaign.run.processes.empty() || !campaign.run.gaps.empty())
      return campaign;
    if (failed) return Reduction(std::move(campaign)).reduce();
    if (campaign.verdict.failed() || done == request.explore) return campaign;
    next.settings.seed = (next.settings.seed + 1) & INT64_MAX;
  }
}

}  // namespace accord::mock
