// The program's executable and shared libraries, as the dynamic loader has laid them out.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
// late to define them instead.
class ImportRedirector {
 public:
  explicit ImportRedirector(std::vector<Redirection> redirections) : redirections_(std::move(redirections)) {}

  // A further call is cheap, and deals with the modules that have been loaded since.
  void apply();

 private:
  std::vector<Redirection> redirections_;
  std::set<std::pair<std::uintptr_t, std::string>> done_;
  std::uint64_t loads_done_ = 0;
};

}  // namespace accord::mock
