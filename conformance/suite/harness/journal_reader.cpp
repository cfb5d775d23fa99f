// From a worker's journal, and from how its process ended, to a verdict.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <memory>

#include "harness/journal_files.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

struct JournalEntry {
  Entry kind;
  std::string text;
};

// Those up to the first one that is not whole.
std::vector<JournalEntry> journal_entries(const std::string& folder) {
  std::vector<JournalEntry> entries;
  std::ifstream file(folder + kEntriesFile);
  for (std::string record; std::getline(file, record, '\0') && !file.eof();) {
    const int kind = record[0] - 'a';
    if (kind < 0 || kind > static_cast<int>(Entry::done)) break;
    entries.push_back({static_cast<Entry>(kind), record.substr(1)});
  }
  return entries;
}

// Null unless the file is whole.
std::unique_ptr<WorkerState> read_worker_state(const std::string& folder) {
  auto state = std::make_unique<WorkerState>();
  std::ifstream file(folder + kWorkerStateFile);
  return file.read(reinterpret_cast<char*>(state.get()), sizeof *state) ? std::move(state) : nullptr;
}

// One call of each function that some thread was in.
using CallsByName = std::map<std::string, std::string>;

CallsByName calls_in_flight(const WorkerState* state) {
  CallsByName calls;
  if (state == nullptr) return calls;
  for (const CallInFlight& call : state->calls) {
    if (call.active) calls[call.function()] = call.text();
  }
  return calls;
}

std::string in_which_calls(const CallsByName& calls) {
  std::string text;
  for (const auto& call : calls) text += (text.empty() ? "in " : " and ") + call.second;
  return text.empty() ? "outside any backend call" : text;
}

bool printed_before_stopping(const std::string& output) {
  // The mark is dropped with the middle of the output only if much follows it.
  const std::size_t mark = output.rfind(kStopMark);
  return !support::trim(mark == std::string::npos ? output : output.substr(mark + kStopMark.size())).empty();
}

// What the entries add up to.
class JournalReading {
 public:
  void take(const JournalEntry& entry) {
    const std::string& text = entry.text;
    const std::size_t equals = text.find('=');
    switch (entry.kind) {
      case Entry::failure:
        return settle(Verdict::fail, text);
      case Entry::inconclusive:
        return settle(Verdict::inconclusive, text);
      case Entry::not_applicable:
      case Entry::blocked:
        return skip(text, entry.kind == Entry::blocked);
      case Entry::note:
        return result.notes.push_back(text);
      case Entry::timed_round:
        return result.rounds.push_back(std::stod(text));
      case Entry::fact:
        result.facts[text.substr(0, equals)] = text.substr(equals + 1);
        return;
      case Entry::evidence_lost:
        lost = text;
        return;
      case Entry::exit_is_judged:
        judged_exit_ = std::stoi(text);
        return;
      case Entry::hung:
        hung_after_ = text;
        return;
      case Entry::done:
        done_ = true;
        return;
      default:
        on_stop_ = entry;
    }
  }

  void take_ending(const support::Outcome& outcome, const CallsByName& calls) {
    const Verdict death = outcome.timed_out ? Verdict::timeout : Verdict::crash;
    const bool stopped = outcome.signal == SIGABRT || (outcome.signal == 0 && outcome.exit_code != 0);
    const std::string where = in_which_calls(calls);
    const std::string ending = fmt::format("the process ended with {} {}", outcome.cause(), where);
    if (done_) {
      if (judged_exit_ && (outcome.signal != 0 || outcome.exit_code != *judged_exit_)) {
        settle(death, fmt::format("main returned {}, and the process then ended with {}", *judged_exit_,
                                  outcome.cause()));
      }
    } else if (hung_after_) {
      settle(Verdict::timeout,
             fmt::format("still {} after {} s; earlier checks hung there too", where, *hung_after_));
    } else if (outcome.timed_out) {
      for (const auto& call : calls) result.hung_in.push_back(call.first);
      settle(death, fmt::format("still {} after {:.0f} s", where, outcome.seconds));
    } else if (!stopped || on_stop_.kind == Entry::stop_is_crash) {
      settle(death, ending);
    } else if (on_stop_.kind == Entry::stop_means_skip) {
      skip(fmt::format("{} ({})", on_stop_.text, outcome.cause()), false);
    } else if (on_stop_.kind == Entry::stop_needs_message && !printed_before_stopping(outcome.output)) {
      settle(Verdict::fail, ending + ", and printed nothing");
    }
  }

  JobResult result;
  std::optional<std::string> lost;

 private:
  void settle(Verdict verdict, const std::string& message) {
    if (result.verdict == Verdict::skip) result.messages.clear();
    if (result.verdict != Verdict::fail) result.verdict = verdict;
    result.applies = true;
    result.messages.push_back(message);
  }

  // A part that could not be run outranks a part that does not apply.
  void skip(const std::string& reason, bool applies) {
    if (result.verdict != Verdict::pass && (result.applies || !applies)) return;
    settle(Verdict::skip, reason);
    result.applies = applies;
  }

  bool done_ = false;
  JournalEntry on_stop_ = {Entry::stop_is_crash, ""};
  std::optional<int> judged_exit_;
  std::optional<std::string> hung_after_;
};

}  // namespace

std::string read_progress(const std::string& folder) {
  const std::unique_ptr<WorkerState> state = read_worker_state(folder);
  if (!state) return "";
  state->progress.back() = '\0';
  std::string text = state->progress[0] == '\0' ? "" : ", " + support::one_line(state->progress.data());
  for (const auto& call : calls_in_flight(state.get())) text += ", in " + call.first;
  return text;
}

JobResult read_journal(const std::string& folder, const support::Outcome& outcome) {
  const std::vector<JournalEntry> entries = journal_entries(folder);
  const std::unique_ptr<WorkerState> state = read_worker_state(folder);
  JournalReading reading;
  for (const JournalEntry& entry : entries) reading.take(entry);
  reading.take_ending(outcome, calls_in_flight(state.get()));

  JobResult& result = reading.result;
  std::string output = outcome.output;
  if (const std::size_t mark = output.find(kStopMark); mark != std::string::npos)
    output.erase(mark, kStopMark.size());
  result.output = support::printable(output);
  result.seconds = outcome.seconds;
  if (!state || (state->entries == 0 && outcome.exit_code == kWorkerCannotStart)) {
    result.lose_evidence("the check's process could not begin its journal");
  } else if (state->entries != entries.size()) {
    result.lose_evidence(
        fmt::format("the check's journal holds {} of its {} entries", entries.size(), state->entries));
  } else if (reading.lost) {
    result.lose_evidence(*reading.lost);
  }
  return result;
}

}  // namespace accord::check
