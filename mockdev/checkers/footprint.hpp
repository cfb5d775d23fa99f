// What a kernel has touched of a buffer. The exact engine tells. For a kernel on PoCL, a part can be found by
// protecting the buffer's pages while it runs.
#pragma once

#include <vector>

#include "core/memory.hpp"
#include "exact/launch.hpp"

namespace accord::mock {

struct Footprint {
  const std::byte* data = nullptr;  // from which the sets count
  std::size_t size = 0;
  exact::Touched surely = {};
  exact::Touched perhaps = {};  // empty if all is known, and otherwise holds the sure bytes too

  bool whole() const { return perhaps.read.empty() && perhaps.written.empty(); }
};

bool can_follow(const Storage& storage);
// One kernel at a time runs between these two.
void start_following(const std::vector<const Storage*>& storages);
std::vector<Footprint> stop_following();

}  // namespace accord::mock
