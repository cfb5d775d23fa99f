#include "harness/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>
#include <thread>

#include "support/text.hpp"

namespace accord::check {
namespace {

using CallTable = std::array<CallInFlight, 256>;

std::string journal_path;
CallTable* call_table = nullptr;

// Marks where the output that follows a stop_must_speak entry begins.
constexpr std::string_view kSpeakMark = "[accord-check: the next call should stop the process]\n";

// Entries are separated by NUL, which printable text never holds.
std::vector<std::pair<Entry, std::string>> journal_entries(const std::string& folder) {
  std::vector<std::pair<Entry, std::string>> entries;
  std::ifstream file(folder + "/journal");
  for (std::string record; std::getline(file, record, '\0');) {
    if (!record.empty()) entries.emplace_back(static_cast<Entry>(record[0] - 'a'), record.substr(1));
  }
  return entries;
}

std::vector<CallInFlight> active_calls(const std::string& folder) {
  std::vector<CallInFlight> calls;
  std::ifstream file(folder + "/calls");
  for (CallInFlight call{}; file.read(reinterpret_cast<char*>(&call), sizeof call);) {
    if (call.active) calls.push_back(call);
  }
  return calls;
}

std::string calls_in_flight(const std::string& folder) {
  std::map<std::string, std::string> one_of_each;
  for (const CallInFlight& call : active_calls(folder)) one_of_each[call.function()] = call.text();
  std::string text;
  for (const auto& entry : one_of_each) text += (text.empty() ? "in " : " and ") + entry.second;
  return text.empty() ? "outside any backend call" : text;
}

// What the entries add up to, before the end of the process is considered.
struct Reading {
  JobResult result;
  bool done = false;
  std::pair<Entry, std::string> on_stop = {Entry::stop_crashes, ""};
  std::optional<int> judged_exit;
  std::optional<std::string> hung_after;

  void settle(Verdict verdict, const std::string& message) {
    if (result.verdict == Verdict::skip) result.messages.clear();
    if (result.verdict != Verdict::fail) result.verdict = verdict;
    result.applies = true;
    result.messages.push_back(message);
  }

  void skip(const std::string& reason, bool applies) {
    if (result.verdict != Verdict::pass) return;
    settle(Verdict::skip, reason);
    result.applies = applies;
  }

  void take(Entry entry, const std::string& text) {
    const std::size_t equals = text.find('=');
    switch (entry) {
      case Entry::failure:
        return settle(Verdict::fail, text);
      case Entry::inconclusive:
        return settle(Verdict::inconclusive, text);
      case Entry::not_applicable:
      case Entry::blocked:
        return skip(text, entry == Entry::blocked);
      case Entry::note:
        return result.notes.push_back(text);
      case Entry::fact:
        result.facts[text.substr(0, equals)] = text.substr(equals + 1);
        return;
      case Entry::exit_is_judged:
        judged_exit = std::stoi(text);
        return;
      case Entry::hung:
        hung_after = text;
        return;
      case Entry::done:
        done = true;
        return;
      default:
        on_stop = {entry, text};
    }
  }
};

bool spoke_before_stopping(const std::string& output) {
  const std::size_t mark = output.rfind(kSpeakMark);
  return !support::trim(mark == std::string::npos ? output : output.substr(mark + kSpeakMark.size())).empty();
}

}  // namespace

std::string CallInFlight::function() const {
  return support::printable(std::string_view(name.data(), strnlen(name.data(), name.size())));
}

std::string CallInFlight::text() const {
  std::vector<std::string> arguments;
  for (int i = 0; i < std::min<int>(count, kMostArguments); ++i) {
    if (kinds[i] == address) {
      arguments.push_back(values[i] == 0 ? "NULL" : fmt::format("{:#x}", values[i]));
    } else {
      arguments.push_back(kinds[i] == size ? std::to_string(values[i])
                                           : std::to_string(static_cast<std::int64_t>(values[i])));
    }
  }
  return fmt::format("{}({})", function(), support::join(arguments, ", "));
}

void open_journal(const std::string& folder) {
  journal_path = folder + "/journal";
  if (call_table != nullptr) return;
  const int file = open((folder + "/calls").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const bool sized = file >= 0 && posix_fallocate(file, 0, sizeof(CallTable)) == 0;
  void* shared =
      sized ? mmap(nullptr, sizeof(CallTable), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  if (file >= 0) close(file);
  if (shared == MAP_FAILED) throw std::runtime_error("cannot write the journal in " + folder);
  call_table = static_cast<CallTable*>(shared);
}

void journal(Entry entry, const std::string& text) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (entry == Entry::stop_must_speak) {
    std::fflush(nullptr);
    fmt::print(stderr, "{}", kSpeakMark);
  }
  // Opened for each entry, because a backend may close descriptors that it does not own.
  std::ofstream(journal_path, std::ios::app)
      << static_cast<char>('a' + static_cast<int>(entry)) << support::printable(text) << '\0';
}

CallInFlight& this_threads_call() {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t slot = threads++;
  thread_local CallInFlight unlisted{};
  return slot < call_table->size() ? (*call_table)[slot] : unlisted;
}

void watch_for_hangs(const std::vector<std::string>& functions, double seconds) {
  std::thread([functions, seconds] {
    for (auto before = std::make_unique<CallTable>();; *before = *call_table) {
      std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
      for (std::size_t i = 0; i < call_table->size(); ++i) {
        const CallInFlight call = (*call_table)[i];
        if (!call.active || !(*before)[i].active || call.number != (*before)[i].number) continue;
        if (std::count(functions.begin(), functions.end(), call.function()) == 0) continue;
        journal(Entry::hung, fmt::format("{:.3g}", seconds));
        _exit(1);
      }
    }
  }).detach();
}

JobResult read_journal(const std::string& folder, const support::Outcome& outcome) {
  Reading reading;
  for (const auto& [entry, text] : journal_entries(folder)) reading.take(entry, text);
  std::string output = outcome.output;
  if (const std::size_t mark = output.find(kSpeakMark); mark != std::string::npos)
    output.erase(mark, kSpeakMark.size());
  reading.result.output = support::printable(output);
  reading.result.seconds = outcome.seconds;

  const Verdict death = outcome.timed_out ? Verdict::timeout : Verdict::crash;
  const bool stopped_on_purpose =
      outcome.signal == SIGABRT || (outcome.signal == 0 && outcome.exit_code != 0);
  if (reading.done) {
    if (reading.judged_exit && (outcome.signal != 0 || outcome.exit_code != *reading.judged_exit)) {
      reading.settle(death, fmt::format("main returned {}, and the process then ended with {}",
                                        *reading.judged_exit, outcome.cause()));
    }
  } else if (reading.hung_after) {
    reading.settle(Verdict::timeout, fmt::format("still {} after {} s; earlier checks hung there too",
                                                 calls_in_flight(folder), *reading.hung_after));
  } else if (outcome.timed_out) {
    for (const CallInFlight& call : active_calls(folder)) reading.result.hung_in.push_back(call.function());
    reading.settle(death, fmt::format("still {} after {:.0f} s", calls_in_flight(folder), outcome.seconds));
  } else if (!stopped_on_purpose || reading.on_stop.first == Entry::stop_crashes) {
    reading.settle(death,
                   fmt::format("the process ended with {} {}", outcome.cause(), calls_in_flight(folder)));
  } else if (reading.on_stop.first == Entry::stop_skips) {
    reading.skip(reading.on_stop.second, false);
  } else if (reading.on_stop.first == Entry::stop_must_speak && !spoke_before_stopping(outcome.output)) {
    reading.settle(Verdict::fail, fmt::format("the process ended with {} {}, and printed nothing",
                                              outcome.cause(), calls_in_flight(folder)));
  }
  return reading.result;
}

}  // namespace accord::check
