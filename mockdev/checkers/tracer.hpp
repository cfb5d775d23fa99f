// Writes the timeline as trace events, the JSON format that Perfetto opens.
#pragma once

#include <set>

#include "core/command.hpp"
#include "core/journal.hpp"
#include "core/observer.hpp"

namespace accord::mock {

// A line is an event without its opening brace and its process number, which accord-mock adds. An arrow's
// starts with its id, which accord-mock makes unique among the processes.
class Tracer final : public Observer {
 public:
  explicit Tracer(Journal& journal) : journal_(journal) {}

  void finished(Command& command) override;
  void waited(const Command& command, const char* call, Nanoseconds since) override;

 private:
  std::uint64_t track_of(const Command& command);
  std::uint64_t named_track(std::uint64_t track, const std::string& name);
  void arrow(const Command& from, std::uint64_t to_track, Nanoseconds to_time);

  Journal& journal_;
  std::set<std::uint64_t> named_;
  std::uint64_t arrows_ = 0, finished_ = 0, threads_ = 0;
};

}  // namespace accord::mock
