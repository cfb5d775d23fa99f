// Random programs of valid calls, made of the operations in harness/operations.hpp.
//
// A program is drawn as steps that pay no heed to order. Lowering adds the waits that make it free of races,
// so any subset of the steps is a valid program too, which is what shrinking needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/operations.hpp"

namespace accord::check {

inline constexpr int kProgramStreams = 3;
inline constexpr int kProgramEvents = 3;
// Of each side. The last host buffer is pageable, and the others are pinned.
inline constexpr int kProgramBuffers = 3;
inline constexpr int kPageableBuffer = kProgramBuffers - 1;
inline constexpr std::size_t kProgramBufferSize = 16 * kKiB;
// Each stream has a further device buffer for filler, whose bytes the model does not follow.
inline constexpr int kProgramDeviceBuffers = kProgramBuffers + kProgramStreams;

struct Step {
  struct Place {
    int buffer = 0;  // the operation says on which side
    std::size_t offset = 0;
  };

  Op op = Op::device_sync;
  int stream = 0;
  int event = 0;
  std::array<Place, kMaxOperands> operands = {};
  std::size_t size = kProgramBufferSize;
  int value = 0;
  Content content = Content::bytes;  // of a list that the host writes
  int thread = -1;                   // which thread of a team makes the call, or -1 for none
  // For lowering: which kind of wait to use if the step needs one, and whether filler goes first.
  int ordering = 0;
  bool held = false;

  bool is_modelled() const { return operands[0].buffer < kProgramBuffers; }
};

std::vector<Step> draw_steps(std::uint64_t seed, Interface interface);
// The calls: set-up, the steps with their waits, a check of every buffer, and the release of everything.
std::vector<Step> lower(const std::vector<Step>& steps, const Job& job);
// Makes the calls beside a host model, and returns the first difference.
std::optional<std::string> interpret(Backend& backend, const std::vector<Step>& calls);
// A C99 program that does the same and needs nothing but the backend.
std::string as_c_program(const std::vector<Step>& calls, const Job& job, bool device_calls);

}  // namespace accord::check
