// The lines that one recorded process writes, and where accord-record finds them.
#pragma once

#include <cstdint>
#include <vector>

namespace accord::record {

// Names the folder. Each process that makes a call has one file there, named by the time of its first.
inline constexpr const char* kFolderVariable = "ACCORD_RECORD_FOLDER";

using Numbers = std::vector<std::uint64_t>;

// The line is in the file when this returns, so a crash loses nothing. A failure ends the process.
void write_call(const char* interface, const char* operation, const Numbers& numbers);

}  // namespace accord::record
