// One check on one interface, and the process that it runs in.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/interface.hpp"
#include "harness/stopwatch.hpp"

namespace accord::check {

enum class Verdict { pass, fail, crash, timeout, skip, waived, inconclusive };

inline const std::vector<std::string> kVerdictNames = {"pass", "fail",   "crash",       "timeout",
                                                       "skip", "waived", "inconclusive"};

inline const std::string& name_of(Verdict verdict) { return kVerdictNames[static_cast<int>(verdict)]; }

inline bool is_failure(Verdict verdict) {
  return verdict == Verdict::fail || verdict == Verdict::crash || verdict == Verdict::timeout;
}

struct Job {
  std::string library;
  std::string check;
  std::string variant;  // one of the check's variants, if it has any
  Interface interface = Interface::offload;
  int device = 0;
  std::uint64_t seed = 1;
  bool full = false;
  bool quick = false;
  double soak_seconds = 0;  // its share of --soak
  std::string recording;    // in place of those that are built in
  int rounds = 0;           // in which a recording is timed
  bool on_mock = false;
  // False under the mock's schedules that may run a command as soon as it is queued.
  bool can_hold_work = true;
  double timeout = 60;
  std::string hanging_functions;  // separated by commas; one call of these gets a twentieth of the time
  std::string reproducer_folder = ".";
  std::string folder;     // where the worker writes its journal
  double time_limit = 0;  // after which the worker is killed; 0 where there is no worker
  Stopwatch age;

  // The seconds after which a check of many programs or shapes starts no more, and says how far it got.
  double budget() const { return full ? 2 * timeout : timeout / (quick ? 120 : 10); }
  // A check that only lacks time stops now and says so, since a timeout would blame the backend.
  bool is_late() const { return time_limit > 0 && age.seconds() > 0.75 * time_limit; }
};

struct JobResult {
  Verdict verdict = Verdict::pass;
  bool applies = true;  // false after a skip that leaves nothing unknown
  bool evidence_lost = false;
  std::vector<std::string> messages;
  std::vector<std::string> notes;
  std::map<std::string, std::string> facts;
  std::vector<std::string> hung_in;  // the functions that had not returned at a timeout
  std::vector<double> rounds;        // the seconds of each timed replay
  std::string output;
  double seconds = 0;

  // Part of what the check saw did not arrive. Only a failure that did arrive still counts.
  void lose_evidence(const std::string& reason);
};

// The surroundings of a worker process.
struct WorkerSetup {
  std::map<std::string, std::optional<std::string>> environment;
  std::vector<std::string> mock_arguments;  // not empty: start it under accord-mock
  double time_factor = 1;
  // Called twice a second, from another thread, with how far the check has got.
  std::function<void(const std::string&)> while_running = {};
};

// Runs the job in a new process, which may crash, exit, hang or flood its output.
JobResult run_in_worker(Job job, const WorkerSetup& setup = {});
// Runs it here, where a debugger can follow.
JobResult run_in_this_process(Job job);

// The main function of a worker, and the first argument that selects it.
int worker_main(const std::string& encoded_job);
inline constexpr const char* kWorkerFlag = "--worker";
inline constexpr int kWorkerCannotStart = 125;

}  // namespace accord::check
