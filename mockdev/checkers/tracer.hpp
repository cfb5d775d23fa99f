// Writes the timeline as trace events, the JSON format that Perfetto opens.
#pragma once

#include <map>

#include "core/command.hpp"
#include "core/journal.hpp"
#include "core/observer.hpp"

namespace accord::mock {

// A line is an event without its opening brace and its process number, which accord-mock adds. An arrow's
// starts with its id, which accord-mock makes unique among the processes.
class Tracer final : public Observer {
 public:
  explicit Tracer(Journal& journal) : journal_(journal) {}

  // Around this thread's call of a library above the driver.
  void enter_library_call(const char* name);
  void leave_library_call();
  // A range that the program has named, and which ends now. `thread_name` may be empty.
  void add_range(const std::string& name, Nanoseconds start, const std::string& thread_name);

  void accepted(Command& command) override;
  void finished(Command& command) override;
  void waited(const Command& command, const char* call, Nanoseconds since) override;

 private:
  std::uint64_t track_of(const Command& command);
  std::uint64_t thread_number();
  std::uint64_t named_track(std::uint64_t track, const std::string& name);
  void slice_until_now(std::uint64_t track, const char* category, const std::string& name, Nanoseconds start);
  void arrow(const Command& from, std::uint64_t to_track, Nanoseconds to_time);

  Journal& journal_;
  std::map<std::uint64_t, std::string> track_names_;
  std::map<std::uint64_t, const char*> library_calls_;  // of unfinished commands, by their ids
  std::uint64_t arrows_ = 0, finished_ = 0, threads_ = 0;
};

}  // namespace accord::mock
