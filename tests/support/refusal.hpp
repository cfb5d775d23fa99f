#pragma once

#include <gmock/gmock.h>

#include "support/error.hpp"

// Matches a function that throws an InputError with this text in its message.
inline auto Refuses(const std::string& text) {
  return testing::ThrowsMessage<accord::support::InputError>(testing::HasSubstr(text));
}
