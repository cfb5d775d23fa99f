// The program's executable and shared libraries, as the dynamic loader has laid them out.
#pragma once

#include <span>
#include <string_view>

#include "core/span.hpp"

namespace accord::mock {

struct LoadedSegment {
  Span range;  // empty if the address is in no module
  bool writable = true;
};

LoadedSegment segment_at(const void* address);

struct Redirection {
  std::string_view name;
  void* replacement;
};

// Makes other modules call the replacements for these functions, which they import. A driver is loaded too
// late to define them instead. A further call is cheap, and deals with the modules that have been loaded
// since.
void redirect_imports(std::span<const Redirection> redirections);

}  // namespace accord::mock
