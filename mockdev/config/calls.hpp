// The functions that the mock counts, and the ways in which each may fail with valid arguments. Each front
// end brings its own table.
#pragma once

#include <string_view>
#include <vector>

namespace accord::mock {

inline constexpr std::size_t kMaxCalls = 768;

struct ErrorCode {
  int code;
  const char* name;
};

struct Call {
  const char* name;
  std::vector<ErrorCode> failures;
  int usual_failure;  // when a fault names none
  bool takes_size;    // so that faults can choose by it
};

struct CallTable {
  std::vector<Call> calls;
  std::vector<ErrorCode> command_failures;  // of a command that has been accepted
};

// Defined in front_ends.cpp, the one file that knows them all.
std::vector<CallTable> front_end_tables();

// Those of all front ends. A call is known by its position here.
const std::vector<Call>& all_calls();
const std::vector<ErrorCode>& all_command_failures();
// all_calls().size() for a name that no front end has.
std::size_t call_index(std::string_view name);

}  // namespace accord::mock
