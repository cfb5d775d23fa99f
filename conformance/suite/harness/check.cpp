#include "harness/check.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "harness/api.hpp"
#include "harness/journal.hpp"
#include "harness/runtime.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

constexpr int kMostFailures = 3;

// Ends a check whose verdict is already in the journal.
struct Finished {};

Job current_job;
std::atomic<int> failure_count;
int exit_status = 0;

std::vector<Check>& check_list() {
  static std::vector<Check> checks;
  return checks;
}

class CheckTest : public ::testing::Test {
 public:
  explicit CheckTest(const Check& check) : check_(check) {}

 private:
  void TestBody() override {
    try {
      if (!check_.options.cold) runtime().start();
      check_.body();
    } catch (const Finished&) {
    } catch (const FunctionMissing& missing) {
      journal(Entry::blocked, missing.what());
    } catch (const std::exception& error) {
      GTEST_MESSAGE_(error.what(), ::testing::TestPartResult::kNonFatalFailure);
    }
  }

  const Check& check_;
};

class JournalListener : public ::testing::EmptyTestEventListener {
  void OnTestPartResult(const ::testing::TestPartResult& result) override {
    if (result.failed()) journal(Entry::failure, result.message());
  }
};

void start_google_test() {
  // A project's own test run may have set these for its tests. Here they would drop or repeat a check.
  for (const char* name : {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "TEST_PREMATURE_EXIT_FILE"})
    unsetenv(name);
  GTEST_FLAG_SET(output, "");
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(throw_on_failure, false);
  ::testing::InitGoogleMock();
  ::testing::TestEventListeners& listeners = ::testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new JournalListener);
}

}  // namespace

const std::vector<Check>& all_checks() { return check_list(); }

bool register_check(Check check) {
  check_list().push_back(std::move(check));
  return true;
}

const Job& job() { return current_job; }

void fail(const std::string& message) {
  const int number = ++failure_count;
  if (number <= kMostFailures) GTEST_MESSAGE_(message.c_str(), ::testing::TestPartResult::kNonFatalFailure);
  if (number >= kMostFailures) throw Finished();
}

void note(const std::string& message) { journal(Entry::note, message); }

void inconclusive(const std::string& message) { journal(Entry::inconclusive, message); }

void not_applicable(const std::string& reason) {
  journal(Entry::not_applicable, reason);
  throw Finished();
}

void blocked(const std::string& reason) {
  journal(Entry::blocked, reason);
  throw Finished();
}

void judge_exit(int status) {
  exit_status = status;
  journal(Entry::exit_is_judged, std::to_string(status));
}

int run_check(const Job& job) {
  static int runs = 0;
  if (runs++ == 0) start_google_test();
  current_job = job;
  failure_count = 0;
  open_journal(job.folder);
  if (!job.hanging_functions.empty())
    watch_for_hangs(support::split(job.hanging_functions, ','), job.timeout / 20);

  const auto check = std::find_if(all_checks().begin(), all_checks().end(),
                                  [&](const Check& c) { return c.name == job.check; });
  if (check == all_checks().end()) throw std::invalid_argument("there is no check named " + job.check);
  const std::string suite = fmt::format("{}{}", name_of(job.interface), runs);
  ::testing::RegisterTest(suite.c_str(), check->name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [check]() -> ::testing::Test* { return new CheckTest(*check); });
  GTEST_FLAG_SET(filter, suite + "." + check->name);
  // Failures reach the runner through the journal, so the summary status is of no use.
  [[maybe_unused]] const int status = RUN_ALL_TESTS();
  if (::testing::UnitTest::GetInstance()->test_to_run_count() != 1)
    journal(Entry::blocked, "GoogleTest did not run it");
  journal(Entry::done);
  return exit_status;
}

}  // namespace accord::check
