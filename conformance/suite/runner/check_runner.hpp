// Runs the check of one requirement on each platform, interface and variant.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "harness/registry.hpp"
#include "runner/console.hpp"
#include "runner/selection.hpp"
#include "runner/survey.hpp"
#include "support/files.hpp"

namespace accord::check {

const Check& check_of(const Requirement& requirement);

class CheckRunner {
 public:
  CheckRunner(const Options& options, const Survey& survey, Console& console);

  // Several threads may call it at once. `position` starts its progress lines. The row is incomplete if the
  // run was cancelled or interrupted meanwhile.
  Row check(const Selected& selected, const std::string& position);
  void cancel() { cancelled_ = true; }

 private:
  // A function that hangs in most checks would cost hours at the full time limit.
  class Hangs {
   public:
    void add(const std::vector<std::string>& functions);
    std::string repeated();

   private:
    std::mutex mutex_;
    std::map<std::string, int> counts_;
    std::vector<std::string> repeated_;
  };

  bool runs_in_full(const Platform& platform) const;
  JobResult run_job(const Requirement& requirement, const Check& check, const Platform& platform,
                    const Result& place, const std::string& title);
  JobResult run_in_turn(const Job& job, const WorkerSetup& setup, bool alone);

  const Options& options_;
  const Survey& survey_;
  Console& console_;
  support::TemporaryFolder empty_folder_;
  Hangs hangs_;
  std::atomic<bool> cancelled_ = false;
  std::mutex gate_;
  std::shared_mutex device_;
};

}  // namespace accord::check
