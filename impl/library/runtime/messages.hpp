// What the library prints.
#pragma once

#include <string_view>

namespace accord::impl {

/// Writes one line to stderr in one piece, so that threads and ranks do not interleave. Under a launcher of
/// MPI programs it names the rank.
void say(std::string_view line) noexcept;

}  // namespace accord::impl
