#include "harness/job.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <iomanip>
#include <sstream>
#include <system_error>
#include <thread>

#include "harness/check.hpp"
#include "harness/journal.hpp"
#include "harness/mock_report.hpp"
#include "harness/team.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::check {
namespace {

// Paths are arbitrary bytes, which JSON cannot carry.
template <class Stream, class Visit>
void visit_fields(Stream& stream, Job& job, Visit visit) {
  int interface = static_cast<int>(job.interface);
  for (std::string* text : {&job.library, &job.check, &job.variant, &job.hanging_functions,
                            &job.reproducer_folder, &job.recording, &job.folder}) {
    visit(stream, std::quoted(*text));
  }
  visit(stream, interface, job.device, job.seed, job.full, job.quick, job.soak_seconds, job.rounds,
        job.on_mock, job.can_hold_work, job.timeout, job.time_limit);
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

support::Invocation worker_invocation(const Job& job, const WorkerSetup& setup,
                                      const std::string& mock_report) {
  support::Invocation invocation{{}, setup.environment};
  std::vector<std::string>& words = invocation.words;
  if (!setup.mock_arguments.empty()) {
    words = {support::beside_program("accord-mock"), "--quiet", "--json", mock_report};
    words.insert(words.end(), setup.mock_arguments.begin(), setup.mock_arguments.end());
    words.emplace_back("--");
  }
  words.insert(words.end(), {support::this_program(), kWorkerFlag, encode_job(job)});
  invocation.timeout_seconds = job.time_limit;
  invocation.output_limit = 4096;
  // Whatever a crashed worker leaves behind goes away with the folder.
  invocation.environment["TMPDIR"] = job.folder;
  // Backends size their tables by the largest team. The team may outnumber the cores, so it must not spin.
  invocation.environment["OMP_NUM_THREADS"] = std::to_string(kTeamSize);
  invocation.environment["OMP_WAIT_POLICY"] = "passive";
  invocation.environment["OMP_THREAD_LIMIT"] = std::nullopt;
  return invocation;
}

support::Outcome run_watched(const support::Invocation& invocation, const Job& job,
                             const WorkerSetup& setup) {
  if (!setup.while_running) return support::run(invocation);
  const std::jthread watcher([&](const std::stop_token& stop) {
    const auto begin = std::chrono::steady_clock::now();
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (
        !never.wait_for(lock, stop, std::chrono::milliseconds(500), [&] { return stop.stop_requested(); })) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - begin;
      setup.while_running(fmt::format("{:.0f} s{}", elapsed.count(), read_progress(job.folder)));
    }
  });
  return support::run(invocation);
}

JobResult run_and_read(Job& job, const WorkerSetup& setup) {
  const support::TemporaryFolder folder;
  job.folder = folder.path();
  job.time_limit = job.timeout * setup.time_factor + job.soak_seconds;
  const support::Outcome outcome =
      run_watched(worker_invocation(job, setup, folder.file("mock.json")), job, setup);
  if (setup.mock_arguments.empty()) return read_journal(job.folder, outcome);

  const MockReport mock = read_mock_report(folder.file("mock.json"), outcome);
  JobResult result = read_journal(job.folder, mock.worker);
  if (mock.lost) result.lose_evidence(*mock.lost);
  if (!mock.errors.empty() && !is_failure(result.verdict)) {
    if (!result.evidence_lost) result.messages.clear();
    result.verdict = Verdict::fail;
    result.applies = true;
  }
  result.messages.insert(result.messages.end(), mock.errors.begin(), mock.errors.end());
  return result;
}

}  // namespace

void JobResult::lose_evidence(const std::string& reason) {
  // A process that is killed at its time limit cannot finish its record, and has failed without it.
  if (verdict == Verdict::timeout) return;
  if (verdict != Verdict::fail && !evidence_lost) {
    verdict = Verdict::inconclusive;
    messages.clear();
  }
  applies = evidence_lost = true;
  messages.push_back("evidence was lost: " + reason);
}

JobResult run_in_worker(Job job, const WorkerSetup& setup) {
  JobResult result;
  try {
    result = run_and_read(job, setup);
  } catch (const support::InputError& error) {
    result.lose_evidence(error.what());
  }
  // Whatever a check makes of its own workers, it cannot pass on their silence.
  if (result.evidence_lost && journal_is_open())
    journal(Entry::evidence_lost, "by a process that the check started");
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
  const Job job = decode_job(encoded_job);
  int status = kWorkerCannotStart;
  try {
    status = run_check(job);
  } catch (const std::system_error& error) {
    support::print_error(std::string("accord-check: ") + error.what() + "\n");
  }
  // A backend that hangs at exit fails the checks of that, and should not slow down all the others.
  if (status == 0) alarm(2);
  return status;
}

}  // namespace accord::check
