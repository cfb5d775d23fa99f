// The memory of a launch: for each pointer parameter and each variable, the bytes that it may reach.
#pragma once

#include <deque>

#include "exact/abi.hpp"
#include "exact/engine/area.hpp"

namespace accord::mock::exact {

struct Region {
  std::uintptr_t start = 0;
  std::size_t size = 0;
  Area* area = nullptr;  // null if it has no bytes
  View view = {};
  std::string name = {};
};

// What an ordinary access needs of its region, close together.
struct alignas(32) Bounds {
  std::uintptr_t base = 0;  // of the area
  std::uintptr_t start = 0, end = 0;
  ShadowPage* const* pages = nullptr;
  bool may_race = false, local = false, read_only = false;
};

class Regions {
 public:
  Regions(const Module& module, const Launch& launch);

  // The unknown region has no bytes.
  const Region& numbered(std::size_t number) const {
    return numbered_[number < numbered_.size() ? number : kUnknownRegion];
  }
  const Bounds& bounds(int number) const { return bounds_[number]; }
  // For a number whose region has no bytes, and which takes the bounds of the result until the next call.
  // Null if the address is in no memory that the kernel may use.
  const Region* follow(int number, const std::byte* address);

  // For the module's entry.
  const void* const* arguments() const { return arguments_.data(); }
  std::deque<Area>& areas() { return areas_; }

 private:
  Region region_of(const View& view, Space space, std::string name);
  const Region* holding(const std::byte* address);

  const Launch& launch_;
  bool writes_anywhere_;
  std::deque<Area> areas_;
  std::vector<Region> numbered_;
  std::vector<Bounds> bounds_;
  std::deque<Region> found_;
  std::deque<std::vector<std::byte>> local_memory_;
  std::deque<std::byte*> local_pointers_;
  std::vector<const void*> arguments_;
};

void* symbol_in(const Module& module, const char* name);

}  // namespace accord::mock::exact
