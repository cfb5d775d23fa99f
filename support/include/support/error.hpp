#pragma once

#include <stdexcept>

namespace accord::support {

// Something that the user gave cannot be used. The message is complete: a tool prints it and exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace accord::support
