// What a worker tells the runner. It goes to files at once, so that it outlives a crash.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/job.hpp"
#include "support/process.hpp"

namespace accord::check {

// A stop is an abort, or an exit with a status other than 0.
enum class Entry {
  failure,
  note,
  fact,            // "key=value"
  timed_round,     // the seconds
  not_applicable,  // the reason
  blocked,         // applies, but could not be run
  inconclusive,
  evidence_lost,       // by a worker that this one started
  stop_is_right,       // from here on, a stop passes the check
  stop_needs_message,  // the same, if something is printed first
  stop_means_skip,     // from here on, a stop means that the check does not apply
  stop_is_crash,       // back to normal
  hung,                // the worker is about to end itself, after the seconds in the text
  exit_is_judged,      // the process has to end with the status in the text
  done
};

// A backend function that some thread is inside.
struct CallInFlight {
  enum Kind : std::uint8_t { integer, size, address };
  static constexpr int kMaxArguments = 28;

  std::array<char, 40> name;
  std::array<std::uint64_t, kMaxArguments> values;
  std::array<Kind, kMaxArguments> kinds;
  std::uint32_t number;  // tells one long call from many short ones
  std::uint8_t count;
  bool active;

  std::string function() const;
  std::string text() const;
};

// The worker's side.
void open_journal(const std::string& folder);
bool journal_is_open();
void journal(Entry entry, const std::string& text = "");
// How far a long check has got, such as "40 of 300 shapes". It is shown while the check runs, and is cheap.
void report_progress(const std::string& text);
CallInFlight& this_threads_call();
// Ends the worker as timed out once a single call of one of these functions has lasted this long.
void watch_for_hangs(const std::vector<std::string>& functions, double seconds);

// The runner's side: the verdict that follows from a journal and from how its process ended.
JobResult read_journal(const std::string& folder, const support::Outcome& outcome);
// What a running worker last reported, and the calls that it is in. Each part starts with ", ".
std::string read_progress(const std::string& folder);

}  // namespace accord::check
