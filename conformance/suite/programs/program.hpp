// Random programs of valid calls.
//
// A program is drawn as steps that pay no heed to order. Lowering adds the waits that make it free of races,
// so any subset of the steps is a valid program too, which is what shrinking needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/interface.hpp"

namespace accord::check {

inline constexpr int kProgramStreams = 3;
inline constexpr int kProgramEvents = 3;
// Of each side. The last host buffer is pageable, and the others are pinned.
inline constexpr int kProgramBuffers = 3;
inline constexpr std::size_t kProgramBufferSize = 16384;
inline constexpr std::size_t kProgramFillerSize = 4 << 20;
inline constexpr int kProgramFillerCopies = 4;

enum class Op {
  host_write,
  host_check,
  upload,
  download,
  copy,
  zero,
  fill,
  hold,
  record,
  wait,
  event_sync,
  poll,
  stream_sync,
  device_sync,
  renew_memory,
  renew_stream,
  renew_event,
  sync_upload,
  sync_download,
  sync_memset
};

struct Step {
  Op op = Op::device_sync;
  int stream = 0;
  int event = 0;
  int to = 0;  // buffer numbers; the operation says on which side
  int from = 0;
  std::size_t to_offset = 0;
  std::size_t from_offset = 0;
  std::size_t size = kProgramBufferSize;
  int value = 0;
  int ordering = 0;  // which kind of wait lowering uses, if this step needs one
  int thread = -1;   // which thread of a team makes the call, or -1 for none
};

std::vector<Step> draw_steps(std::uint64_t seed, Interface interface);
// The calls: set-up, the steps with their waits, and a check of every buffer.
std::vector<Step> lower(const std::vector<Step>& steps, Interface interface);
// Makes the calls on the job's runtime beside a host model, and returns the first difference.
std::optional<std::string> interpret(const std::vector<Step>& calls);
// A C99 program that does the same and needs nothing but the backend.
std::string as_c_program(const std::vector<Step>& calls, Interface interface, int device, bool device_calls);

// The byte that host_write stores. The C program has the same formula.
inline std::uint8_t program_byte(int value, std::size_t index) {
  return (value + index * 7 + index / 251) | 1;
}

}  // namespace accord::check
