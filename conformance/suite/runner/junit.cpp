#include "support/junit.hpp"

#include "runner/formats.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

using JunitOutcome = support::JunitCase::Outcome;

// A case fails exactly when it keeps the exit status from being 0.
JunitOutcome junit_outcome(const Report& report, const Result& result) {
  if (result.verdict == Verdict::pass) return JunitOutcome::passed;
  if (!report.counts_against(result)) return JunitOutcome::skipped;
  return result.verdict == Verdict::fail ? JunitOutcome::failed : JunitOutcome::error;
}

}  // namespace

std::string as_junit(const Report& report) {
  std::vector<support::JunitCase> cases;
  for (const Row& row : report.rows) {
    for (const Result& result : row.results) {
      const std::string why =
          result.verdict == Verdict::skip ? support::join(result.messages, "; ") : row.statement;
      cases.push_back({"accord." + name_of(result.interface), row.id + " (" + result.where() + ")",
                       junit_outcome(report, result), report.headline(result) + ": " + why, result.details(),
                       result.seconds});
    }
  }
  for (const std::string& problem : report.problems)
    cases.push_back({"accord", problem, JunitOutcome::failed, problem, "", 0});
  if (report.interrupted) cases.push_back({"accord", "the run", JunitOutcome::error, "interrupted", "", 0});
  if (report.standing() == Standing::not_checked)
    cases.push_back({"accord", "the run", JunitOutcome::error, "no requirement applied", "", 0});
  if (report.standing() == Standing::conformant && !report.waived().empty()) {
    cases.push_back({"accord", report.standing_text(), JunitOutcome::passed, "",
                     "waived: " + support::join(report.waived(), ", "), 0});
  }
  return support::junit_xml("accord-check " + report.label, cases);
}

}  // namespace accord::check
