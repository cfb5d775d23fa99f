// What a kernel really touches of a buffer, found by protecting its pages while it runs.
#pragma once

#include <map>
#include <vector>

#include "core/memory.hpp"

namespace accord::mock {

struct Footprint {
  // Only the first read and the first write of a page fault, so these bytes are all that is known for sure.
  struct Touch {
    const std::byte* first = nullptr;    // read or written
    const std::byte* written = nullptr;  // null if the page was only read
  };

  std::uint64_t storage = 0;
  std::map<const std::byte*, Touch> pages;
  bool complete = true;  // otherwise the kernel touched more pages than were followed
};

bool can_follow(const Storage& storage);
// One kernel at a time runs between these two.
void start_following(const std::vector<const Storage*>& storages);
std::vector<Footprint> stop_following();

}  // namespace accord::mock
