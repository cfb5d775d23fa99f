#include "harness/job.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <iomanip>
#include <sstream>

#include <nlohmann/json.hpp>

#include "harness/check.hpp"
#include "harness/journal.hpp"
#include "harness/team.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// Paths are arbitrary bytes, which JSON cannot carry.
template <class Stream, class Visit>
void visit_fields(Stream& stream, Job& job, Visit visit) {
  int interface = static_cast<int>(job.interface);
  for (std::string* text : {&job.library, &job.check, &job.variant, &job.hanging_functions,
                            &job.reproducer_folder, &job.folder}) {
    visit(stream, std::quoted(*text));
  }
  visit(stream, interface, job.device, job.seed, job.full, job.on_mock, job.can_hold_work, job.timeout);
  job.interface = static_cast<Interface>(interface);
}

std::string encode_job(Job job) {
  std::ostringstream text;
  visit_fields(text, job, [](auto& out, const auto&... fields) { ((out << fields << ' '), ...); });
  return text.str();
}

Job decode_job(const std::string& encoded) {
  Job job;
  std::istringstream text(encoded);
  visit_fields(text, job, [](auto& in, auto&&... fields) { (in >> ... >> fields); });
  if (!text) throw std::invalid_argument("--worker is for accord-check's own use");
  return job;
}

// The errors that the mock found, and how the worker beneath accord-mock really ended.
std::vector<std::string> read_mock_report(const std::string& path, support::Outcome& outcome) {
  std::ifstream file(path);
  const auto report = nlohmann::json::parse(file, nullptr, false);
  if (!report.is_object()) return {};
  outcome.signal = report.at("command").value("signal", 0);
  outcome.exit_code = outcome.signal != 0 ? 128 + outcome.signal : report.at("command").value("exit_code", 0);
  std::vector<std::string> errors;
  for (const auto& finding : report.at("findings")) {
    const std::string id = finding.value("id", "");
    // Some checks rightly never reach the driver, and some end their process on a fault that they armed.
    if (finding.value("level", "") != "error" || id == "DEVICE-NOT-USED" || id == "FAULT-NEVER-FIRED")
      continue;
    errors.push_back(support::printable("the mock found " + id + ": " + finding.value("message", "")));
  }
  return errors;
}

}  // namespace

JobResult run_in_worker(Job job, const Launch& launch) {
  const support::TemporaryFolder folder;
  job.folder = folder.path();
  support::Invocation command{{}, launch.environment};
  if (!launch.mock_arguments.empty()) {
    command.words = {support::beside_program("accord-mock"), "--quiet", "--json", folder.file("mock.json")};
    command.words.insert(command.words.end(), launch.mock_arguments.begin(), launch.mock_arguments.end());
    command.words.emplace_back("--");
  }
  command.words.insert(command.words.end(), {support::this_program(), kWorkerFlag, encode_job(job)});
  command.timeout_seconds = job.timeout * launch.time_factor;
  command.output_limit = 4096;
  // Whatever a crashed worker leaves behind goes away with the folder.
  command.environment["TMPDIR"] = folder.path();
  // Backends size their tables by the largest team. The team may outnumber the cores, so it must not spin.
  command.environment["OMP_NUM_THREADS"] = std::to_string(kTeamSize);
  command.environment["OMP_WAIT_POLICY"] = "passive";
  command.environment["OMP_THREAD_LIMIT"] = std::nullopt;

  support::Outcome outcome = support::run(command);
  const std::vector<std::string> findings = read_mock_report(folder.file("mock.json"), outcome);
  JobResult result = read_journal(folder.path(), outcome);
  if (!findings.empty() && !is_failure(result.verdict)) {
    result.verdict = Verdict::fail;
    result.applies = true;
    result.messages.clear();
  }
  result.messages.insert(result.messages.end(), findings.begin(), findings.end());
  return result;
}

JobResult run_in_this_process(Job job) {
  const support::TemporaryFolder folder;
  job.folder = folder.path();
  const auto begin = std::chrono::steady_clock::now();
  run_check(job);
  support::Outcome outcome;
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  return read_journal(folder.path(), outcome);
}

int worker_main(const std::string& encoded_job) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Some checks abort on purpose, and a core file of a GPU process can take minutes.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const int status = run_check(decode_job(encoded_job));
  // A backend that hangs at exit fails the checks of that, and should not slow down all the others.
  if (status == 0) alarm(2);
  return status;
}

}  // namespace accord::check
