// What compiled kernels and the engine agree on.
#pragma once

#include <cstdint>

namespace accord::mock::exact {

// A module exports these. All but the entry are arrays of 64-bit words.
inline constexpr const char* kEntrySymbol = "accord_entry";  // void(const void* const* arguments)
inline constexpr const char* kIdsSymbol = "accord_ids";
inline constexpr const char* kHooksSymbol = "accord_hooks";
inline constexpr const char* kOperandsSymbol = "accord_operands";  // then as many taints
inline constexpr const char* kVariablesSymbol = "accord_variables";

// Places in the ids of the running work-item. The first seven have three dimensions.
enum Id {
  kLocalId = 0,
  kGroupId = 3,
  kGlobalId = 6,
  kLocalSize = 9,
  kGroupCount = 12,
  kGlobalSize = 15,
  kGlobalOffset = 18,
  kDimensions = 21,
  kLane,
  kWarpSize,
  kIdCount
};

// Places in the table of functions that a module calls. engine/hooks.cpp has their signatures.
enum Hook {
  kLoad4,
  kLoad8,
  kLoad,
  kStore4,
  kStore8,
  kStore,
  kAtomic,
  kCopy,
  kFill,
  kUse,
  kBarrier,
  kFence,
  kWarp,
  kPrint,
  kTrap,
  kHookCount
};

// An access names the region that its pointer came from, so that a stray one is known wherever it lands.
// Regions are numbered: unknown, then the kernel's parameters, then the module's variables. After those each
// pointer of unknown origin has a number of its own, under which the engine remembers where it last led.
inline constexpr int kUnknownRegion = 0;
inline constexpr int kPrivateRegion = -1;
inline constexpr unsigned kWidestAccess = 128;

// A value's taint is twice the number of the read that brought unwritten bytes into it, or 0; plus 1 if the
// value is more than a copy. Between hooks and code, the upper half of 64 bits has a vector's tainted lanes.
inline constexpr std::uint32_t kComputed = 1;

// What the lanes of a warp do together, with the operands that each gives. Results replace the first ones.
// With a mask of 0, those lanes take part that come to the same position, the hindmost first.
enum class WarpOperation : std::uint32_t {
  sync,
  step,      // orders nothing
  shuffle,   // value, source lane
  ballot,    // predicate
  multiply,  // c0, c1, a, b: an 8 x 8 x 4 product of doubles, in the layout of PTX's mma
};
// The bits of an operation from here up are its position in the kernel.
inline constexpr unsigned kPositionShift = 8;
inline constexpr unsigned kOperandCount = 4;

}  // namespace accord::mock::exact
