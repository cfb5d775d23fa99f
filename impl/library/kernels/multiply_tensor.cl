// Doubles on NVIDIA's tensor cores, through inline PTX. A worker is one warp, which loads the operands of
// each mma instruction straight from global memory: every value is used by one warp only, so a detour
// through local memory would save no traffic. Speed comes from many loads in flight, which the host sets:
//   DEPTH         steps of four along k that are loaded before the first is multiplied
//   BATCH         entries whose first DEPTH steps are loaded together
//   TINY_BATCH    the same in a second loop, for stacks of up to 8 x 8 x 8; 0 for no such loop

#if !HAS_PTX || COMPUTE_CAPABILITY < 80
#error "the tensor kernel needs NVIDIA's compiler and compute capability 8.0 or later"
#endif

// A fragment is 8 x 8 of C, 8 x 4 of A or 4 x 8 of B. A lane holds row lane / 4 of A and C, column
// lane / 4 of B, step lane % 4 along k, and columns 2 * (lane % 4) and the next of C.
#define DOWN (TILE_ROWS / 8)
#define ACROSS (TILE_COLUMNS / 8)

// How much of the tile, depth and batch a loop uses, and whether its entries have one shape. All are
// constants once the functions are inlined. A batch of one shape must have all of k within its depth.
typedef struct {
  int down, across, depth, batch;
  bool uniform;
} Fit;

#define MAX_BATCH (BATCH > TINY_BATCH ? BATCH : TINY_BATCH)

typedef struct {
  double a[DEPTH][DOWN];
  double b[DEPTH][ACROSS];
} Operands;

INLINE int from_lane(int value, int lane) {
  __asm__ __volatile__("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
  return value;
}

INLINE uint lanes_with(int condition) {
  uint lanes;
  __asm__ __volatile__("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                       : "=r"(lanes)
                       : "r"(condition));
  return lanes;
}

INLINE int greatest_of_lanes(int value) {
  __asm__ __volatile__("redux.sync.max.s32 %0, %0, -1;" : "+r"(value));
  return value;
}

INLINE Task task_of_lane(Task own, int lane, bool uniform) {
  if (!uniform)
    own.m = from_lane(own.m, lane), own.n = from_lane(own.n, lane), own.k = from_lane(own.k, lane);
  own.a = from_lane(own.a, lane), own.b = from_lane(own.b, lane), own.c = from_lane(own.c, lane);
  return own;
}

// Both operands are 0 past the end of k, so that padding cannot turn an infinity into NaN.
INLINE void load_operands(Operands* operands, global const double* restrict a,
                          global const double* restrict b, Task task, int4 shape, int2 corner, int start,
                          int lane, Fit fit) {
  const int2 strides = b_strides(task, shape);
  const int row = corner.x + lane / 4, column = corner.y + lane / 4, l = start + lane % 4;
  a += task.a + (long)(row + l * task.m);
  b += task.b + (long)(l * strides.x + column * strides.y);
#pragma unroll
  for (int step = 0; step < DEPTH; ++step) {
    const bool inside = step < fit.depth && l + 4 * step < task.k;
#pragma unroll
    for (int i = 0; i < DOWN; ++i) {
      operands->a[step][i] =
          inside && i < fit.down && row + 8 * i < task.m ? a[8 * i + 4 * step * task.m] : 0;
    }
#pragma unroll
    for (int j = 0; j < ACROSS; ++j) {
      operands->b[step][j] = inside && j < fit.across && column + 8 * j < task.n
                                 ? b[8 * j * strides.y + 4 * step * strides.x]
                                 : 0;
    }
  }
}

INLINE void multiply_step(double sum[DOWN][ACROSS][2], const double a[DOWN], const double b[ACROSS],
                          Fit fit) {
  // From 9.0 on, only the instruction for two fragments at once runs at the full rate.
  const int paired = COMPUTE_CAPABILITY >= 90 ? fit.down / 2 * 2 : 0;
#pragma unroll
  for (int j = 0; j < ACROSS; ++j) {
    if (j >= fit.across) continue;
#if COMPUTE_CAPABILITY >= 90
#pragma unroll
    for (int i = 0; i + 1 < DOWN; i += 2) {
      if (i >= paired) continue;
      __asm__ __volatile__(
          "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
          : "+d"(sum[i][j][0]), "+d"(sum[i][j][1]), "+d"(sum[i + 1][j][0]), "+d"(sum[i + 1][j][1])
          : "d"(a[i]), "d"(a[i + 1]), "d"(b[j]));
    }
#endif
#pragma unroll
    for (int i = 0; i < DOWN; ++i) {
      if (i < paired || i >= fit.down) continue;
      __asm__ __volatile__("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                           : "+d"(sum[i][j][0]), "+d"(sum[i][j][1])
                           : "d"(a[i]), "d"(b[j]));
    }
  }
}

INLINE void store_sums(double sum[DOWN][ACROSS][2], global double* c, Task task, int2 corner, double alpha,
                       int lane, Fit fit) {
  const int row = corner.x + lane / 4, column = corner.y + lane % 4 * 2;
  c += task.c + (long)(row + column * task.m);
#pragma unroll
  for (int j = 0; j < 2 * ACROSS; ++j) {
    const int right = j / 2 * 8 + j % 2;
#pragma unroll
    for (int i = 0; i < DOWN; ++i) {
      if (i >= fit.down || j >= 2 * fit.across) continue;
      if (row + 8 * i < task.m && column + right < task.n) {
        add_real(c + 8 * i + right * task.m, alpha * sum[i][j / 2][j % 2]);
      }
      sum[i][j / 2][j % 2] = 0;
    }
  }
}

// Each lane holds one of the chunk's entries, so that no load waits for an offset.
INLINE void multiply_chunk(global const double* restrict a, global const double* restrict b, global double* c,
                           Task own, int size, int4 shape, int2 corner, double alpha, Fit fit) {
  const int lane = (uint)get_local_id(0) % 32;
  const uint run_ends =
      lanes_with(!same_block(own, task_of_lane(own, (lane + 1) % 32, fit.uniform)) | (lane == size - 1));
  double sum[DOWN][ACROSS][2] = {{{0}}};
#pragma unroll 1
  for (int entry = 0; entry < size; entry += fit.batch) {
    Task tasks[MAX_BATCH];
    Operands operands[MAX_BATCH];
#pragma unroll
    for (int i = 0; i < MAX_BATCH; ++i) {
      if (i >= fit.batch) continue;
      tasks[i] = task_of_lane(own, min(entry + i, 31), fit.uniform);
      if (!fit.uniform && !has_tile(tasks[i], corner)) tasks[i].k = 0;
      load_operands(&operands[i], a, b, tasks[i], shape, corner, 0, lane, fit);
    }
#pragma unroll
    for (int i = 0; i < MAX_BATCH; ++i) {
      if (i >= fit.batch || entry + i >= size) break;
      for (int start = 0;;) {
#pragma unroll
        for (int step = 0; step < DEPTH; ++step) {
          if (step < fit.depth && start + 4 * step < tasks[i].k)
            multiply_step(sum, operands[i].a[step], operands[i].b[step], fit);
        }
        start += 4 * fit.depth;
        if ((fit.batch > 1 && fit.uniform) || start >= tasks[i].k) break;
        load_operands(&operands[i], a, b, tasks[i], shape, corner, start, lane, fit);
      }
      if (run_ends >> (entry + i) & 1) store_sums(sum, c, tasks[i], corner, alpha, lane, fit);
    }
  }
}

kernel void multiply_tensor(global const int* restrict stack, global const double* restrict a,
                            global const double* restrict b, global double* c, ulong4 origin, int4 shape,
                            int4 split, double alpha) {
  stack += origin.x, a += origin.y, b += origin.z, c += origin.w;
  const uint worker = (uint)get_global_id(0) / 32;
  const int first = first_entry(worker, split), size = min(split.y, split.x - first);
  if (size <= 0) return;
  Task own = read_task(stack, first + min((int)((uint)get_local_id(0) % 32), size - 1), shape);
  Grid grid = lay_grid(worker, split);
#if TINY_BATCH > 0
  if (shape.x > 0 && max(max(shape.x, shape.y), shape.z) <= 8) {
    const Fit tiny = {1, 1, 2, TINY_BATCH, true};
    own.m = shape.x, own.n = shape.y, own.k = shape.z;
    multiply_chunk(a, b, c, own, size, shape, 0, alpha, tiny);
    return;
  }
#endif
#ifdef M
  const Fit fit = {DOWN, ACROSS, DEPTH, BATCH, true};
  const int tallest = M, widest = N;
#else
  const Fit fit = {DOWN, ACROSS, DEPTH, BATCH, false};
  const int tallest = greatest_of_lanes(own.m), widest = greatest_of_lanes(own.n);
#endif
  do {
    multiply_chunk(a, b, c, own, size, shape, grid.corner, alpha, fit);
  } while (move_grid(&grid, tallest, widest));
}
