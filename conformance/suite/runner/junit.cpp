#include "support/junit.hpp"

#include "runner/formats.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

using JunitOutcome = support::JunitCase::Outcome;

// A case fails exactly when it keeps the exit status from being 0.
JunitOutcome junit_outcome(const Report& report, const Result& result) {
  if (result.verdict == Verdict::pass) return JunitOutcome::passed;
  if (!report.judges(result.level)) return JunitOutcome::skipped;
  if (result.verdict == Verdict::fail) return JunitOutcome::failed;
  return is_failure(result.verdict) || result.lacks_verdict() ? JunitOutcome::error : JunitOutcome::skipped;
}

}  // namespace

std::string as_junit(const Report& report) {
  std::vector<support::JunitCase> cases;
  for (const Row& row : report.rows) {
    for (const Result& result : row.results) {
      std::vector<std::string> details = result.messages;
      details.insert(details.end(), result.notes.begin(), result.notes.end());
      if (!result.waiver.empty()) details.push_back("waived: " + result.waiver);
      if (!result.rerun.empty()) details.push_back("rerun: " + result.rerun);
      if (!result.output.empty()) details.push_back(result.output);
      const std::string why =
          result.verdict == Verdict::skip ? support::join(result.messages, "; ") : row.statement;
      cases.push_back({"accord." + name_of(result.interface), row.id + " (" + result.where() + ")",
                       junit_outcome(report, result), report.headline(result) + ": " + why,
                       support::join(details, "\n"), result.seconds});
    }
  }
  for (const std::string& problem : report.problems)
    cases.push_back({"accord", problem, JunitOutcome::failed, problem, "", 0});
  if (report.interrupted) cases.push_back({"accord", "the run", JunitOutcome::error, "interrupted", "", 0});
  return support::junit_xml("accord-check " + report.label, cases);
}

}  // namespace accord::check
