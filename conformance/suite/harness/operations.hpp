// Each operation of the interfaces on memory or order, described once. Programs are drawn, ordered, run and
// written as C from this table, and the sweeps of sizes and offsets read it too.
//
// To add one, give it a name in Op and a row in operations.cpp or kernel_operations.cpp.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "harness/backend.hpp"
#include "harness/kernel_work.hpp"

namespace accord::check {

// Those that make an object come first and those that destroy one last, as in a program.
enum class Op {
  init,
  create_stream,
  create_event,
  allocate,
  allocate_pinned,
  allocate_pageable,
  init_again,
  activate,
  switch_device,
  end_threads,
  interrupt,
  other_runtime,
  host_write,
  host_numbers,
  host_list,
  upload,
  download,
  copy,
  zero,
  fill,
  sync_upload,
  sync_download,
  sync_memset,
  multiply_stack,
  multiply_batch,
  transpose,
  norms,
  view,
  record,
  query,
  wait,
  event_sync,
  poll,
  stream_sync,
  device_sync,
  last_error,
  clear_errors,
  memory_info,
  grow_heap,
  allocate_nothing,
  allocate_too_much,
  mark,
  host_check,
  release,
  release_pinned,
  release_pageable,
  destroy_event,
  destroy_stream,
  finalize
};

enum class Side { host, device };

// An argument that points to memory.
struct Operand {
  enum class Use { reads, writes, updates, allocates, frees };
  const char* name;  // in the C forms
  Side side;
  Use use;
  Content content = Content::bytes;

  bool is_read() const { return use == Use::reads || use == Use::updates; }
  bool is_written() const { return use == Use::writes || use == Use::updates; }
};
inline constexpr std::size_t kMaxOperands = 5;

// What has to hold before a call, beside that no unordered access conflicts with one of its operands.
// Recommended behaviour does without most of it.
enum class Needs {
  nothing,
  recorded_event,
  finished_event,
  idle_stream,
  disjoint_operands,
  no_team,
  no_objects,
  // The offload interface is required to cope with freeing memory that is in use.
  idle_memory_on_acc
};

// When a call takes effect, and what it adds to happens-before.
enum class Orders {
  nothing,  // it has taken effect on return
  behind_stream,
  event_behind_stream,
  stream_behind_event,
  host_behind_event,
  host_behind_stream,
  host_behind_device
};

// What a call is given. Streams, events and memory are the variables that hold them, for the operations
// that make them.
struct Arguments {
  struct Pointer {
    void** base = nullptr;
    std::size_t offset = 0;
    Byte* address() const { return static_cast<Byte*>(*base) + offset; }
  };
  std::array<Pointer, kMaxOperands> operands = {};
  std::size_t size = 0;
  // A byte, the seed of new data, alpha, how far a mixed stack's bounds exceed its shapes, a Priority, a
  // count, or whether a query has to say "done".
  int value = 0;
  void** stream = nullptr;
  void** event = nullptr;
  libsmm_acc_data_t type = dbcsr_type_real_8;
  const KernelWork* work = nullptr;
  Content content = Content::bytes;  // of a list that the host writes
};

enum Priority : int { kDefaultPriority, kLeastPriority, kGreatestPriority, kPriorities };

// A host write with the seed -1 repeats the first word, and so on: zero, minus zero, a signalling and a quiet
// NaN, a subnormal number, one, one byte, and two.
inline constexpr std::array<std::uint64_t, 8> kPatterns = {
    0, 1ULL << 63, 0x7FF0000000000001, ~0ULL, 1, 0x3FF0000000000000, 0x5A5A5A5A5A5A5A5A, 0x0102010201020102};

// What the operands would hold if every call took effect at once.
using ModelBytes = std::array<Byte*, kMaxOperands>;

// The C forms are format strings. They may name the members of Arguments and KernelWork, the call's {number},
// and for an operand called x its address {x}, which is {x_base} plus {x_offset}.
struct Effect {
  void (*apply)(const ModelBytes& operands, const Arguments& arguments) = nullptr;
  const char* in_c = nullptr;
};

struct Spelling {
  const char* function = nullptr;  // none if the interface lacks the operation
  const char* in_c = nullptr;      // of a whole statement, with {function} for the name
};

struct Operation {
  Op op;
  const char* name;  // in messages and recordings
  // The requirement that is most likely broken if it goes wrong.
  const char* rule = "";
  std::vector<Operand> operands = {};
  Needs needs = Needs::nothing;
  Orders orders = Orders::nothing;
  Effect effect = {};
  // Throws CallFailed. Without it, the host itself has the effect.
  void (*call)(Backend& backend, const Arguments& arguments) = nullptr;
  Spelling offload = {};
  Spelling acc = {};
  // How often programs draw it.
  int weight = 0;
  bool only_recommended = false;
  bool only_recommended_for_offload = false;
  // It has to fail, which ends some backends' process, so only programs that ask for it have it.
  bool fails = false;
  // Only programs for LIBSMM and DBM have it.
  bool with_kernels = false;
  // Its call may throw Declined, and then has no effect.
  bool may_decline = false;

  const Spelling& spelling(Interface interface) const {
    return runtime_of(interface) == Interface::acc ? acc : offload;
  }
  bool offered_by(Interface interface) const;
  bool drawn_for(Interface interface, bool recommended) const;
  bool is_kernel() const { return with_kernels && orders == Orders::behind_stream; }
  bool is_host_wait() const { return orders >= Orders::host_behind_event; }
  bool is_copy() const { return operands.size() == 2 && !is_kernel(); }
  bool moves_data() const { return !operands.empty() && (operands[0].is_written() || op == Op::host_check); }
  bool allocates() const { return !operands.empty() && operands[0].use == Operand::Use::allocates; }
  bool frees() const { return !operands.empty() && operands[0].use == Operand::Use::frees; }
  bool takes_stream() const;
  bool takes_event() const;
};

struct Declined {};

std::vector<Operation> kernel_operations();
// In the order of Op.
std::span<const Operation> all_operations();
inline const Operation& operation(Op op) { return all_operations()[static_cast<int>(op)]; }

}  // namespace accord::check
