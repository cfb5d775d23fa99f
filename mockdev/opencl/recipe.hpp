// All that is needed to build a program again. It is also the mock's binary format, so a binary is checked
// against the profile that loads it.
#pragma once

#include <CL/cl.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace accord::mock {

struct Recipe {
  struct Header {
    std::string name, source;
  };
  struct Unit {
    std::string source, options;
    std::vector<Header> headers = {};
  };

  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  std::vector<Unit> units = {};
  bool linked = false;  // by clLinkProgram, as opposed to built in one step
  std::string link_options = {};
};

std::string binary_of(const Recipe& recipe);
// Nothing if the bytes are not a whole binary of the mock's.
std::optional<Recipe> recipe_in(std::string_view binary);

}  // namespace accord::mock
