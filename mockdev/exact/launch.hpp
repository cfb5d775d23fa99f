// The exact engine: runs a compiled kernel, one work-item at a time, and sees every byte that it touches.
// It knows no API. A front end says what memory there is, and words what was found.
#pragma once

#include <cstddef>
#include <functional>

#include "exact/byte_set.hpp"
#include "exact/module.hpp"

namespace accord::mock::exact {

using Triple = std::array<std::size_t, 3>;

struct Grid {
  unsigned dimensions = 1;
  Triple offset = {0, 0, 0};
  Triple global = {1, 1, 1};
  Triple local = {1, 1, 1};  // divides `global`

  std::uint64_t items() const { return global[0] * global[1] * global[2]; }
};

// One allocation. Offsets in sets and in results count from its start.
struct Extent {
  const void* owner = nullptr;  // the front end's name for it
  std::byte* data = nullptr;
  std::size_t size = 0;
  ByteSet* written = nullptr;  // brought up to date by the launch; null if all bytes count as written
  std::function<ByteSet::Bits(std::size_t page)> vacant = {};  // bytes that a pool has not handed out
};

// The part of an allocation that a pointer may reach.
struct View {
  Extent extent = {};
  std::size_t offset = 0, size = 0;
  bool read_only = false;
};

struct Operand {
  std::string bytes = {};  // the parameter's value, also if that is a pointer
  View view = {};          // empty for a null pointer
  std::size_t local_size = 0;
};

struct Launch {
  Grid grid;
  std::vector<Operand> operands = {};
  // For a pointer that the kernel has read from memory.
  std::function<std::optional<View>(const void* address)> find = {};
  unsigned warp_size = 32;            // or 64
  bool exit_passes_barriers = false;  // as in CUDA
  // A race within a warp undoes the launch, unless the module is compiled in step.
  bool warps_may_move_in_step = false;
  std::byte poison{};  // in new local memory, and for a read that hits nothing
  // The launch is undone when it costs more, unless its first work-groups or its last one stray.
  std::uint64_t budget = UINT64_MAX;
};

// What a launch costs, in accesses.
inline constexpr std::uint64_t kItemCost = 2;
inline constexpr std::uint64_t kBarrierCost = 4;
inline constexpr std::uint64_t kPageCost = 512;

struct Witness {
  Site site;
  Triple item{}, group{};  // the item's global id
};

struct Defect {
  enum class Kind {
    outside,  // of its view or variable
    vacant,
    read_only,
    unwritten,
    race,
    in_step,    // a race that a warp avoids by moving in step
    divergence  // of a barrier or an operation of a warp
  };

  Kind kind = Kind::outside;
  Space space = Space::global;
  std::string name = {};            // of the parameter or variable; empty if the pointer's origin is unknown
  View view = {};                   // has an owner only for an allocation
  std::int64_t start = 0, end = 0;  // from the start of the view
  std::vector<Witness> witnesses = {};  // the earlier first
  std::uint64_t count = 1;
};

struct Touched {
  const void* owner = nullptr;
  ByteSet read = {}, written = {};
  ByteSet peeked = {}, updated = {};  // read and written by atomic operations
};

inline constexpr int kAssertionFailed = 710;  // a trap's code, as in CUDA

struct Result {
  bool finished = false;   // otherwise memory is as before, and only the defects mean anything
  bool forgetful = false;  // it wrote so much that a race between distant work-items may have been missed
  bool strayed = false;    // it reached outside its memory, which the engine alone makes harmless
  std::uint64_t cost = 0;
  std::vector<Defect> defects;
  std::vector<Touched> touched;
  std::string printed;
  bool out_of_step = false;  // so it did not finish
  int trap = 0;              // the code with which the kernel ended the launch
};

Result run(const Module& module, const Launch& launch);

}  // namespace accord::mock::exact
