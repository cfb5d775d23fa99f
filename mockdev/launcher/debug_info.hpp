// What a program or library says about its own code, read with libdw.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace accord::mock {

struct SourcePlace {
  std::string function;  // with its namespace and without its parameters; empty if unknown
  std::string file = {};
  int line = 0;                           // 0 if unknown
  std::vector<std::string> symbols = {};  // other names of the function
};

// The place of the code at this offset, and then those that it was inlined into. Never empty.
const std::vector<SourcePlace>& source_places(const std::string& module, std::uint64_t offset);

// A symbol in the form of SourcePlace::function.
std::string function_name(const std::string& symbol);

}  // namespace accord::mock
