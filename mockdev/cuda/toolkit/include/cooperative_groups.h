/* Cooperative groups: a block, and its tiles of up to a warp. */
#pragma once

#include <accord/device.h>

#define ACCORD_MEMBER ACCORD_INLINE __device__

namespace cooperative_groups {

struct thread_block {
  ACCORD_DEVICE void sync() { __syncthreads(); }
  ACCORD_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  ACCORD_DEVICE unsigned num_threads() { return size(); }
  ACCORD_DEVICE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  ACCORD_DEVICE dim3 group_index() { return blockIdx; }
  ACCORD_DEVICE dim3 thread_index() { return threadIdx; }
  ACCORD_DEVICE dim3 group_dim() { return blockDim; }
};

/* A block, or a tile whose size is known only when the kernel runs. */
class thread_group {
 public:
  ACCORD_MEMBER thread_group(thread_block) : tile_(0) {}
  ACCORD_MEMBER explicit thread_group(unsigned tile) : tile_(tile) {}

  ACCORD_MEMBER void sync() const { tile_ == 0 ? __syncthreads() : __syncwarp(lanes()); }
  ACCORD_MEMBER unsigned size() const { return tile_ == 0 ? thread_block::size() : tile_; }
  ACCORD_MEMBER unsigned num_threads() const { return size(); }
  ACCORD_MEMBER unsigned thread_rank() const { return thread_block::thread_rank() % size(); }

 protected:
  ACCORD_MEMBER unsigned first_lane() const { return __accord_lane() & -tile_; }
  ACCORD_MEMBER __accord_lanes lanes() const { return ~0ULL >> (64 - tile_) << first_lane(); }

 private:
  unsigned tile_;
};

template <unsigned Size, class Parent = void>
struct thread_block_tile : thread_group {
  static_assert(Size <= 8 * sizeof(__accord_lanes), "Accord's tiles hold at most a warp");

  ACCORD_MEMBER thread_block_tile() : thread_group(Size) {}
  template <class Other>
  ACCORD_MEMBER thread_block_tile(thread_block_tile<Size, Other>) : thread_group(Size) {}

  ACCORD_MEMBER unsigned meta_group_rank() const { return thread_block::thread_rank() / Size; }
  ACCORD_MEMBER unsigned meta_group_size() const { return (thread_block::size() + Size - 1) / Size; }
  ACCORD_MEMBER int any(int predicate) const { return __any_sync(lanes(), predicate); }
  ACCORD_MEMBER int all(int predicate) const { return __all_sync(lanes(), predicate); }
  ACCORD_MEMBER __accord_lanes ballot(int predicate) const {
    return __ballot_sync(lanes(), predicate) >> first_lane();
  }
#define ACCORD_SHUFFLE(name)                            \
  template <class T>                                    \
  ACCORD_MEMBER T name(T value, int lane) const {       \
    return __##name##_sync(lanes(), value, lane, Size); \
  }
  ACCORD_SHUFFLE(shfl)
  ACCORD_SHUFFLE(shfl_up)
  ACCORD_SHUFFLE(shfl_down)
  ACCORD_SHUFFLE(shfl_xor)
#undef ACCORD_SHUFFLE
};

ACCORD_DEVICE thread_block this_thread_block() { return {}; }
ACCORD_DEVICE thread_group tiled_partition(thread_group, unsigned size) { return thread_group(size); }
template <unsigned Size>
ACCORD_DEVICE thread_block_tile<Size> tiled_partition(thread_block) {
  return {};
}
template <class Group>
ACCORD_DEVICE void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups

#undef ACCORD_MEMBER
