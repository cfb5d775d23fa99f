// Draws the steps of one program, on the objects that it has been given.
#pragma once

#include <algorithm>
#include <map>

#include "harness/objects.hpp"
#include "programs/draw_work.hpp"

namespace accord::check {

enum class SizeClass { tiny, small, near_power, any, whole };
inline constexpr int kSizeClasses = 5;
inline constexpr std::array<std::size_t, 6> kAlignments = {1, 2, 4, 8, 64, 4096};

enum class Overlap { read_after_write, write_after_read, write_after_write };
inline constexpr int kOverlaps = 3;

// What a step is to be like.
struct Traits {
  SizeClass size = SizeClass::any;
  std::size_t alignment = 8;
  HostKind host = HostKind::pinned;
  libsmm_acc_data_t type = dbcsr_type_real_8;
  std::shared_ptr<const KernelWork> work = {};
};

// A kernel has each operand in a device buffer of its own, which needs this room beyond the operand.
inline constexpr int kKernelBuffers = 4;
inline constexpr std::size_t kKernelSlack = 16 * kKiB;

class Drafter {
 public:
  Drafter(std::uint64_t seed, std::string name, Interface interface, bool recommended);

  // The operations that it may draw, and those of them that write or read memory.
  const std::vector<Op>& operations() const { return operations_; }
  std::vector<Op> data_operations() const;
  std::vector<Op> commands() const;  // those of them that a stream queues
  bool offers(Op op) const { return std::ranges::count(operations_, op) > 0; }
  Op multiplication() const { return interface_ == Interface::dbm ? Op::multiply_batch : Op::multiply_stack; }
  bool has_kernels() const { return interface_ != runtime_of(interface_); }
  static std::vector<libsmm_acc_data_t> types_for(Op op);
  // One for each way to call the backend with it, and so none if it is the host's own.
  static std::vector<HostKind> host_kinds_for(Op op);

  // From now on it draws calls that have to fail, and none that reads the last error.
  void allow_failures();

  void add_buffer(Buffer::Kind kind, std::size_t size);
  // As many device buffers as a kernel needs, and one of each kind on the host.
  void add_plain_buffers(std::size_t size);
  // Steps that make every object, and that fill every buffer. With kPriorities, each stream draws its own.
  void make_objects(int priority = kDefaultPriority);
  void fill_buffers();

  Step draw(Op op, const Traits& traits);
  // A small one, which for a kernel always has the same few products.
  Step draw_plain(Op op, HostKind host = HostKind::pinned);
  // The same, but a kernel has enough work to stay pending by itself. An entry needs 4 KiB of each buffer.
  Step draw_slow(Op op, int entries);
  // The operands through which the later step could conflict with the earlier in that way.
  static std::vector<std::pair<int, int>> meeting_points(Op earlier, Op later, Overlap overlap);
  // Moves one of the two onto the other, if they can meet.
  void make_conflict(Step& earlier, Step& later, Overlap overlap);
  // Moves an operand onto the place. That of a kernel moves only into its buffer.
  void aim(Step& step, int operand, Step::Place target);
  // Moves an operand into another buffer of its kind.
  void change_buffer(Step& step, std::size_t operand);
  // Keeps the operands within their buffers, equally long, and apart where they have to be.
  void fit(Step& step);

  // New data, written by the host and if need be uploaded.
  void refresh(Step::Place place, const Step& like);
  void download(Step::Place place, const Step& like);
  // Its operands then have no room to move or to grow.
  static bool shares_buffers(const Step& kernel) {
    return kernel.operands[2].size > 0 && kernel.operands[1].buffer == kernel.operands[2].buffer;
  }
  bool is_transit(int buffer) const { return buffer == transit_; }
  void add(const Step& step);
  // Has the inputs of a kernel made fit now.
  void prepare(Step step);

  // In bytes moved, with a term of a product as one.
  double cost() const { return cost_; }

  Random random;
  Program program;
  int streams = 1;
  int events = 1;

 private:
  int draw_buffer(Buffer::Kind kind);
  std::size_t draw_size(SizeClass kind, std::size_t room);
  void place_kernel_operands(Step& step, const Traits& traits);
  void share_buffers(Step& kernel);
  Step::Place transit(std::size_t size);

  Interface interface_;
  std::vector<Op> operations_;
  std::array<std::vector<int>, 3> buffers_of_kind_;
  std::map<Op, std::shared_ptr<const KernelWork>> plain_work_;
  int transit_ = -1;
  std::size_t transit_used_ = 0;
  double cost_ = 0;
};

}  // namespace accord::check
