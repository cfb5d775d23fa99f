#include "harness/check.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "harness/journal.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

// Enough to see a pattern.
constexpr int kMaxFailures = 3;
constexpr const char* kExitProperty = "exit_status";

std::vector<Check>& check_list() {
  static std::vector<Check> checks;
  return checks;
}

// What the parameter of every test points to.
std::optional<Job> handed_job;

bool exits_on_new_thread = false;

std::string source_line(const std::filesystem::path& file, int line) {
  return fmt::format("{}/{}:{}", file.parent_path().filename().string(), file.filename().string(), line);
}

// Passes GoogleTest's results on to the runner.
class JournalListener : public ::testing::EmptyTestEventListener {
 public:
  int exit_status() const { return exit_status_; }

 private:
  void OnTestStart(const ::testing::TestInfo& test) override {
    test_ = &test;
    failures_ = 0;
    exit_status_ = 0;
  }

  void OnTestEnd(const ::testing::TestInfo& test) override {
    for (int i = 0; i < test.result()->test_property_count(); ++i) {
      const ::testing::TestProperty& property = test.result()->GetTestProperty(i);
      if (std::string_view(property.key()) == kExitProperty) exit_status_ = std::stoi(property.value());
    }
  }

  void OnTestPartResult(const ::testing::TestPartResult& result) override {
    if (!result.failed()) return;
    // GoogleTest reports an exception with no place, from within its handler.
    if (result.file_name() == nullptr && std::current_exception()) return report_exception(result);
    if (++failures_ <= kMaxFailures) report_failure(failure_line(result.message()), result);
    if (failures_ >= kMaxFailures) throw CheckEnded();
  }

  void report_exception(const ::testing::TestPartResult& result) const {
    try {
      throw;
    } catch (const CheckEnded&) {
    } catch (const FunctionMissing& missing) {
      journal(Entry::blocked, missing.what());
    } catch (const std::exception& error) {
      report_failure(error.what(), result);
    } catch (...) {
      report_failure(result.message(), result);
    }
  }

  void report_failure(const std::string& text, const ::testing::TestPartResult& result) const {
    journal(Entry::failure, fmt::format("{} [{}]", text, place_of(result)));
  }

  // An assertion of the harness serves many checks, so the check's own line comes with it.
  std::string place_of(const ::testing::TestPartResult& result) const {
    std::string check = source_line(test_->file(), test_->line());
    if (result.file_name() == nullptr) return check;
    const std::string assertion = source_line(result.file_name(), result.line_number());
    return std::string_view(result.file_name()) == test_->file() ? assertion : assertion + ", from " + check;
  }

  const ::testing::TestInfo* test_ = nullptr;
  int failures_ = 0;  // GoogleTest reports under a lock
  int exit_status_ = 0;
};

const JournalListener& start_google_test() {
  // A project's own test run may have set these for its tests. Here they would drop or repeat a check.
  for (const char* name : {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "TEST_PREMATURE_EXIT_FILE"})
    unsetenv(name);
  GTEST_FLAG_SET(output, "");
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(throw_on_failure, false);
  GTEST_FLAG_SET(break_on_failure, false);
  GTEST_FLAG_SET(catch_exceptions, true);
  ::testing::InitGoogleMock();
  ::testing::TestEventListeners& listeners = ::testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  auto* const listener = new JournalListener;
  listeners.Append(listener);
  return *listener;
}

}  // namespace

const std::vector<Check>& all_checks() { return check_list(); }

Check register_check(Check check) { return check_list().emplace_back(std::move(check)); }

// The class is called Fixture_Name_Test, and GoogleTest allows no underscore in either name.
std::string name_of_test(const std::type_info& test_class) {
  return support::split(test_class.name(), '_').at(1);
}

std::vector<const Job*> jobs_to_check() {
  return handed_job ? std::vector<const Job*>{&*handed_job} : std::vector<const Job*>{};
}

void CheckTest::begin(const CheckOptions& options) {
  if (options.judges_order) {
    // The backend's threads inherit this. One that is woken then no longer takes a busy host's core from the
    // caller in the middle of a scenario, so far less filler will do. No verdict rests on it.
    const sched_param no_priority{};
    sched_setscheduler(0, SCHED_BATCH, &no_priority);
  }
  if (!options.cold) backend.start();
}

void add_note(const std::string& message) { journal(Entry::note, message); }

void inconclusive(const std::string& message) { journal(Entry::inconclusive, message); }

void not_applicable(const std::string& reason) {
  journal(Entry::not_applicable, reason);
  throw CheckEnded();
}

void blocked(const std::string& reason) {
  journal(Entry::blocked, reason);
  throw CheckEnded();
}

void judge_exit(int status, bool on_new_thread) {
  exits_on_new_thread = on_new_thread;
  ::testing::Test::RecordProperty(kExitProperty, status);
  journal(Entry::exit_is_judged, std::to_string(status));
}

int run_check(const Job& job) {
  handed_job = job;
  static const JournalListener& listener = start_google_test();
  open_journal(job.folder);
  if (!job.hanging_functions.empty())
    watch_for_hangs(support::split(job.hanging_functions, ','), job.timeout / 20);

  GTEST_FLAG_SET(filter, "Job/*." + job.check + "/0");
  // Failures reach the runner through the journal, so the summary status is of no use.
  [[maybe_unused]] const int status = RUN_ALL_TESTS();
  if (::testing::UnitTest::GetInstance()->test_to_run_count() != 1)
    journal(Entry::blocked, "GoogleTest did not run " + job.check);
  journal(Entry::done);
  if (exits_on_new_thread) std::thread(std::exit, listener.exit_status()).join();
  return listener.exit_status();
}

}  // namespace accord::check
