// Each operation of the interfaces on memory or order, described once. Programs are drawn, ordered, run and
// written as C from this table, and the sweeps of sizes and offsets read it too.
//
// To add one, give it a name in Op and a row in operations.cpp or kernel_operations.cpp.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "harness/backend.hpp"

namespace accord::check {

enum class Op {
  host_write,
  host_check,
  upload,
  download,
  copy,
  zero,
  fill,
  sync_upload,
  sync_download,
  sync_memset,
  record,
  wait,
  stream_sync,
  event_sync,
  device_sync,
  poll,
  allocate,
  release,
  allocate_pinned,
  release_pinned,
  create_stream,
  destroy_stream,
  create_event,
  destroy_event,
  activate,
  init,
  finalize,
  host_numbers,
  host_list,
  multiply_stack,
  multiply_batch,
  transpose,
  norms,
  view
};

enum class Side { host, device };

// What memory has to hold before a call: any bytes, the blocks of a matrix, or a kind of list.
enum class Content { bytes, numbers, stack, host_stack, tasks, offsets, counts };

// Of each operand of a kernel.
inline constexpr std::size_t kKernelOperandSize = 2048;

// Lists of one value describe the same blocks.
std::vector<int> list_of(Content content, int value);

// An argument that points to memory.
struct Operand {
  enum class Use { reads, writes, allocates, frees };

  const char* name;  // in the C forms
  Side side;
  Use use;
  Content content = Content::bytes;
};

inline constexpr std::size_t kMaxOperands = 5;

// What has to hold before a call, beside that no unordered access conflicts with one of its operands.
enum class Needs {
  nothing,
  recorded_event,
  finished_event,
  idle_stream,
  disjoint_operands,
  // Inside a team, it is only recommended to cover every stream.
  no_team,
  // Only the offload interface has to cope with freeing memory that is in use.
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
  host_behind_device,
  event_behind_nothing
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
  int value = 0;
  void** stream = nullptr;
  void** event = nullptr;
  Content content = Content::bytes;
};

// What the operands would hold if every call took effect at once.
using ModelBytes = std::array<Byte*, kMaxOperands>;

// The C forms are format strings. They may name {size}, {value}, {stream}, {event}, the {numbers} of a list,
// and for an operand called x its address {x}, which is {x_base} plus {x_offset}, and its bytes in the model
// {x_model}.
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
  std::vector<Operand> operands = {};
  Needs needs = Needs::nothing;
  Orders orders = Orders::nothing;
  Effect effect = {};
  // Throws CallFailed, or Mismatch.
  void (*call)(Backend& backend, const Arguments& arguments, const ModelBytes& model);
  Spelling offload;
  Spelling acc;
  // How often random programs draw it. What is only recommended for an interface is not drawn there.
  int weight = 0;
  bool only_recommended_for_offload = false;
  // Only programs for LIBSMM and DBM have it.
  bool with_kernels = false;
  // Its call may throw Declined. It then has no effect, and its C form is the condition for the effect.
  bool may_decline = false;
  // What makes the successor of an object that it destroys.
  std::optional<Op> undone_by = {};

  const Spelling& spelling(Interface interface) const {
    return runtime_of(interface) == Interface::acc ? acc : offload;
  }
  bool offered_by(Interface interface) const;
  bool is_kernel() const { return with_kernels && orders == Orders::behind_stream; }
  bool drawn_for(Interface interface) const;
};

// Host memory does not hold what the model does.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Declined {};

std::vector<Operation> kernel_operations();
std::span<const Operation> all_operations();
const Operation& operation(Op op);

}  // namespace accord::check
