#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace accord::mock::exact {

// A kernel's printf, which also takes vectors. Each value is in a slot of kWidestAccess bytes, and each byte
// of `sizes` is the size of one value's elements.
std::string printed_text(std::string_view format, const std::byte* slots, std::string_view sizes);

}  // namespace accord::mock::exact
