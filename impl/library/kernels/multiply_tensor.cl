// Doubles on NVIDIA's tensor cores, through inline PTX. A worker is one warp, which loads the operands of
// each mma instruction straight from global memory: every value is used by one warp only, so a detour
// through local memory would save no traffic. Speed comes from many loads in flight, which the host sets:
//   DEPTH     steps of four along k that are loaded before the first is multiplied
//   BATCH     entries whose first DEPTH steps are loaded together

#if !HAS_PTX || COMPUTE_CAPABILITY < 80
#error "the tensor kernel needs NVIDIA's compiler and compute capability 8.0 or later"
#endif

// A fragment is 8 x 8 of C, 8 x 4 of A or 4 x 8 of B. A lane holds row lane / 4 of A and C, column
// lane / 4 of B, step lane % 4 along k, and columns 2 * (lane % 4) and the next of C.
#define DOWN (TILE_ROWS / 8)
#define ACROSS (TILE_COLUMNS / 8)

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

INLINE Task task_of_lane(Task own, int lane) {
#ifndef M
  own.m = from_lane(own.m, lane), own.n = from_lane(own.n, lane), own.k = from_lane(own.k, lane);
#endif
  own.a = from_lane(own.a, lane), own.b = from_lane(own.b, lane), own.c = from_lane(own.c, lane);
  return own;
}

INLINE int tile_count(Task task) { return divide_up(task.m, TILE_ROWS) * divide_up(task.n, TILE_COLUMNS); }

// The first row and column of a tile. That of a tile which the block lacks is beyond its last column.
INLINE int2 tile_corner(Task task, int number) {
#ifdef M
  if (tile_count(task) == 1) return 0;
#else
  if (number == 0) return 0;
#endif
  const uint down = max(divide_up(task.m, TILE_ROWS), 1);
  return (int2)(number % down * TILE_ROWS, number / down * TILE_COLUMNS);
}

// Both operands are 0 past the end of k, so that padding cannot turn an infinity into NaN.
INLINE void load_operands(Operands* operands, global const double* restrict a,
                          global const double* restrict b, Task task, int4 shape, int2 corner, int start,
                          int lane) {
  const int2 strides = b_strides(task, shape);
  const int row = corner.x + lane / 4, column = corner.y + lane / 4, l = start + lane % 4;
  a += task.a + (long)(row + l * task.m);
  b += task.b + (long)(l * strides.x + column * strides.y);
#pragma unroll
  for (int step = 0; step < DEPTH; ++step) {
    const bool inside = l + 4 * step < task.k;
#pragma unroll
    for (int i = 0; i < DOWN; ++i) {
      operands->a[step][i] = inside && row + 8 * i < task.m ? a[8 * i + 4 * step * task.m] : 0;
    }
#pragma unroll
    for (int j = 0; j < ACROSS; ++j) {
      operands->b[step][j] =
          inside && column + 8 * j < task.n ? b[8 * j * strides.y + 4 * step * strides.x] : 0;
    }
  }
}

INLINE void multiply_step(double sum[DOWN][ACROSS][2], const double a[DOWN], const double b[ACROSS]) {
  // From 9.0 on, only the instruction for two fragments at once runs at the full rate.
  const int paired = COMPUTE_CAPABILITY >= 90 ? DOWN / 2 * 2 : 0;
#pragma unroll
  for (int j = 0; j < ACROSS; ++j) {
#if COMPUTE_CAPABILITY >= 90
#pragma unroll
    for (int i = 0; i < paired; i += 2) {
      __asm__ __volatile__(
          "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
          : "+d"(sum[i][j][0]), "+d"(sum[i][j][1]), "+d"(sum[i + 1][j][0]), "+d"(sum[i + 1][j][1])
          : "d"(a[i]), "d"(a[i + 1]), "d"(b[j]));
    }
#endif
#pragma unroll
    for (int i = paired; i < DOWN; ++i) {
      __asm__ __volatile__("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                           : "+d"(sum[i][j][0]), "+d"(sum[i][j][1])
                           : "d"(a[i]), "d"(b[j]));
    }
  }
}

INLINE void store_sums(double sum[DOWN][ACROSS][2], global double* c, Task task, int2 corner, double alpha,
                       int lane) {
  const int row = corner.x + lane / 4, column = corner.y + lane % 4 * 2;
  c += task.c + (long)(row + column * task.m);
#pragma unroll
  for (int j = 0; j < 2 * ACROSS; ++j) {
    const int right = j / 2 * 8 + j % 2;
#pragma unroll
    for (int i = 0; i < DOWN; ++i) {
      if (row + 8 * i < task.m && column + right < task.n) {
        add_real(c + 8 * i + right * task.m, alpha * sum[i][j / 2][j % 2]);
      }
      sum[i][j / 2][j % 2] = 0;
    }
  }
}

kernel void multiply_tensor(global const int* restrict stack, global const double* restrict a,
                            global const double* restrict b, global double* c, ulong4 origin, int4 shape,
                            int4 split, double alpha) {
  stack += origin.x, a += origin.y, b += origin.z, c += origin.w;
#ifdef M
  const bool one_tile = divide_up(M, TILE_ROWS) * divide_up(N, TILE_COLUMNS) == 1;
#else
  const bool one_tile = false;
#endif
  const uint parts = one_tile ? 1 : split.z;
  const int lane = (uint)get_local_id(0) % 32;
  const uint worker = (uint)get_global_id(0) / 32;
  const int first = worker / parts * split.y, size = min(split.y, split.x - first);
  if (size <= 0) return;
  // A chunk has at most 32 entries. Each lane reads one, so that no later load waits for an offset.
  const Task own = read_task(stack, first + min(lane, size - 1), shape);
  const uint run_ends = lanes_with(!same_block(own, task_of_lane(own, (lane + 1) % 32)) | (lane == size - 1));
  int number = worker % parts;
  do {
    double sum[DOWN][ACROSS][2] = {{{0}}};
#pragma unroll 1
    for (int entry = 0; entry < size; entry += BATCH) {
      Task tasks[BATCH];
      Operands operands[BATCH];
#pragma unroll
      for (int i = 0; i < BATCH; ++i) {
        tasks[i] = task_of_lane(own, min(entry + i, 31));
#ifndef M
        if (number >= tile_count(tasks[i])) tasks[i].k = 0;
#endif
        load_operands(&operands[i], a, b, tasks[i], shape, tile_corner(tasks[i], number), 0, lane);
      }
#pragma unroll
      for (int i = 0; i < BATCH; ++i) {
        if (entry + i >= size) break;
        const int2 corner = tile_corner(tasks[i], number);
        for (int start = 0;;) {
#pragma unroll
          for (int step = 0; step < DEPTH; ++step) {
            if (start + 4 * step < tasks[i].k) multiply_step(sum, operands[i].a[step], operands[i].b[step]);
          }
          start += 4 * DEPTH;
          if (start >= tasks[i].k) break;
          load_operands(&operands[i], a, b, tasks[i], shape, corner, start, lane);
        }
        if (run_ends >> (entry + i) & 1) store_sums(sum, c, tasks[i], corner, alpha, lane);
      }
    }
    number += parts;
  } while (!one_tile && lanes_with(number < tile_count(own)));
}
