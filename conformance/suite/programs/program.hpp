// Programs of valid calls, made of the operations in harness/operations.hpp.
//
// A program is drawn, or read from a recording, as steps that need pay no heed to order, to what memory holds
// or to which objects exist. Lowering adds the calls that make it valid and free of races, so any subset of
// the steps is a valid program too, which is what shrinking needs.
#pragma once

#include <memory>

#include "harness/operations.hpp"
#include "harness/team.hpp"

namespace accord::check {

struct Buffer {
  enum class Kind { device, pinned, pageable };
  Kind kind;
  std::size_t size;
  bool is_filler = false;  // the model does not follow its bytes

  Op allocation() const {
    return std::array{Op::allocate, Op::allocate_pinned, Op::allocate_pageable}[static_cast<int>(kind)];
  }
  Op release() const {
    return std::array{Op::release, Op::release_pinned, Op::release_pageable}[static_cast<int>(kind)];
  }
};

// How a step waits for earlier work that it conflicts with. Where the host has to wait, those that hold up
// a stream are followed by a synchronize of that stream.
enum class WaitKind { stream_sync, event_sync, poll, device_sync, stream_wait, relayed_wait, earlier_record };
inline constexpr int kWaitKinds = 7;

// Not a member of the team. Such a call comes between two parallel regions.
inline constexpr int kSerial = -1;

// For each thread, the number of a call, or -1.
using CallOfEachThread = std::array<int, kTeamSize>;
inline constexpr CallOfEachThread kNoCalls = {-1, -1, -1, -1};

struct Step {
  struct Place {
    int buffer = 0;
    std::size_t offset = 0;
    std::size_t size = 0;

    std::size_t end() const { return offset + size; }
    bool overlaps(const Place& other) const {
      return buffer == other.buffer && std::max(offset, other.offset) < std::min(end(), other.end());
    }
  };
  Op op = Op::device_sync;
  int stream = 0;
  int event = 0;
  // An allocation gets the size of its buffer and that of its place.
  std::array<Place, kMaxOperands> operands = {};
  int value = 0;
  libsmm_acc_data_t type = dbcsr_type_real_8;
  std::shared_ptr<const KernelWork> work = {};
  Content content = Content::bytes;
  int thread = kSerial;
  // For lowering: the wait to use if the step needs one, and how many holds of filler go first.
  WaitKind wait = WaitKind::stream_sync;
  int holds = 0;
  // It is left out if it would need a wait, and so relies on the calls before it alone.
  bool only_if_ordered = false;
  // A kernel's inputs are made fit, and it is not launched, so that a later launch needs no calls before it.
  bool only_inputs = false;
  // It starts once the last such step has returned or, if that is a wait of the host, has begun.
  bool in_turn = false;
  // It is left out when the program is timed.
  bool only_for_model = false;
  // From lowering: the calls of other threads that have to have returned. All others may run at once.
  CallOfEachThread after = kNoCalls;
};

// All but a team have the OpenMP thread number 0, and end whenever a serial call comes. Each leader is the
// master of a team of its own.
enum class ThreadKind { team, plain, leaders };

struct Program {
  std::string name;
  std::vector<Buffer> buffers = {};
  std::vector<Step> steps = {};
  // It relies on recommended behaviour too.
  bool recommended = false;
  ThreadKind threads = ThreadKind::team;
  // Each parallel region has only as many threads as its calls need, but two at least.
  bool least_teams = false;
  // Some of its calls, or of the programs before it, have to fail.
  bool stores_errors = false;
  // Its matrices start with such small numbers that a product can be a factor of the next one.
  bool small_numbers = false;
};

// One hold is so many pieces of this size. Only the first few streams can be held.
inline constexpr int kPiecesPerHold = 6;
inline constexpr int kStreamsWithFiller = 4;

// The calls: the steps with all that they need, a check of every buffer, and the release of everything.
// With no filler, holds are left out.
Program lower(const Program& drawn, Interface interface, std::size_t filler_piece);

// The calls from `begin` on that are all serial, or all in one parallel region. Returns their end.
std::size_t end_of_stretch(const Program& calls, std::size_t begin);
int team_size_of_stretch(const Program& calls, std::size_t begin, std::size_t end);

// Sees each call just before it is made, on its thread, with the variable that holds its stream. It may
// throw; Declined only leaves that call out.
using CallObserver = std::function<void(const Step& call, void* const* stream)>;

// Makes the calls, then runs them in a host model, and returns the first difference.
std::optional<std::string> interpret(Backend& backend, const Program& calls,
                                     const CallObserver& observe = {});

struct TimedCalls {
  double seconds;
  int declined;
};

// The same calls with no model.
TimedCalls time_calls(Backend& backend, const Program& calls, const CallObserver& observe = {});

// A C99 program that does the same as interpret, and needs nothing but the backend.
std::string as_c_program(const std::vector<Program>& programs, const Job& job, bool device_calls);

}  // namespace accord::check
